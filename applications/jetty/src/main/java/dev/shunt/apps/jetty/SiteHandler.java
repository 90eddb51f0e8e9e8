package dev.shunt.apps.jetty;

import dev.shunt.apps.http.Site;
import java.nio.file.Files;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Greets and takes uploads, and leaves files to the handler that it wraps. */
final class SiteHandler extends Handler.Wrapper {
  private final Site site;
  private final InvocationType type;

  SiteHandler(Site site, Handler files, InvocationType type) {
    super(files);
    this.site = site;
    this.type = type;
  }

  /** Greetings never block, so Jetty may answer them on the selecting thread. Uploads do. */
  @Override
  public InvocationType getInvocationType() {
    return type;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    String path = Request.getPathInContext(request);
    if (path.startsWith(Site.GREETINGS)) {
      String name = path.substring(Site.GREETINGS.length());
      Content.Sink.write(response, true, Site.greeting(name), callback);
      return true;
    }
    if (path.startsWith(Site.UPLOADS)) {
      Files.copy(Content.Source.asInputStream(request), site.upload(path));
      response.setStatus(HttpStatus.NO_CONTENT_204);
      callback.succeeded();
      return true;
    }
    return path.startsWith(Site.FILES) && super.handle(request, response, callback);
  }
}
