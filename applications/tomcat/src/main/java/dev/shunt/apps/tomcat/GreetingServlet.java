package dev.shunt.apps.tomcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shunt.apps.http.Site;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

final class GreetingServlet extends HttpServlet {
  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String name = request.getPathInfo().substring(1);
    response.getOutputStream().write(Site.greeting(name).getBytes(UTF_8));
  }
}
