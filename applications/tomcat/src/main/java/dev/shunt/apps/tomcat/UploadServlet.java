package dev.shunt.apps.tomcat;

import dev.shunt.apps.http.Site;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;

final class UploadServlet extends HttpServlet {
  private final Site site;

  UploadServlet(Site site) {
    this.site = site;
  }

  @Override
  protected void doPut(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Files.copy(request.getInputStream(), site.upload(request.getPathInfo()));
    response.setStatus(HttpServletResponse.SC_NO_CONTENT);
  }
}
