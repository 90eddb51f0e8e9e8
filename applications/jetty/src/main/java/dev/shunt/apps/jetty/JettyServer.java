package dev.shunt.apps.jetty;

import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ResourceHandler;
import org.eclipse.jetty.util.resource.ResourceFactory;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;

/** Serves the working directory's site with Jetty's defaults. */
public final class JettyServer {
  private JettyServer() {}

  public static void main(String[] arguments) throws Exception {
    start(Site.inWorkingDirectory(), InvocationType.BLOCKING).serveUntilInput();
  }

  static WebServer start(Site site, InvocationType handlerType) throws Exception {
    Server server = new Server();
    ResourceHandler files = new ResourceHandler();
    files.setBaseResource(ResourceFactory.of(server).newResource(site.folder()));
    server.setHandler(new SiteHandler(site, files, handlerType));

    List<URI> addresses = new ArrayList<>();
    addresses.add(listen("http", new ServerConnector(server)));
    if (Files.exists(site.keyStore())) {
      SslContextFactory.Server tls = new SslContextFactory.Server();
      tls.setKeyStorePath(site.keyStore().toString());
      tls.setKeyStorePassword(Site.KEY_STORE_PASSWORD);
      addresses.add(listen("https", new ServerConnector(server, tls)));
    }
    server.start();
    return new WebServer(addresses, server::stop);
  }

  private static URI listen(String scheme, ServerConnector connector) throws IOException {
    connector.setHost(Site.HOST);
    connector.open();
    connector.getServer().addConnector(connector);
    return WebServer.address(scheme, connector.getLocalPort());
  }
}
