package dev.shunt.apps.tomcat;

import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.servlets.DefaultServlet;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.apache.tomcat.util.net.SSLHostConfigCertificate;

/** {@code Nio|Nio2}: serves the working directory's site on that connector. */
public final class TomcatServer {
  private TomcatServer() {}

  public static void main(String[] arguments) throws Exception {
    start(Site.inWorkingDirectory(), arguments[0]).serveUntilInput();
  }

  static WebServer start(Site site, String io) throws LifecycleException {
    Logger.getLogger("").setLevel(Level.WARNING);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(site.folder().toString());
    tomcat.getService().addConnector(connector(io));
    if (Files.exists(site.keyStore())) {
      tomcat.getService().addConnector(withTls(connector(io), site));
    }
    addServlets(tomcat.addContext("", site.folder().toString()), site);
    tomcat.start();
    return new WebServer(
        Arrays.stream(tomcat.getService().findConnectors())
            .map(connector -> WebServer.address(connector.getScheme(), connector.getLocalPort()))
            .toList(),
        () -> {
          tomcat.stop();
          tomcat.destroy();
        });
  }

  private static Connector connector(String io) {
    Connector connector = new Connector("org.apache.coyote.http11.Http11" + io + "Protocol");
    connector.setPort(0);
    connector.setProperty("address", Site.HOST);

    return connector;
  }

  private static Connector withTls(Connector connector, Site site) {
    SSLHostConfig host = new SSLHostConfig();
    SSLHostConfigCertificate certificate =
        new SSLHostConfigCertificate(host, SSLHostConfigCertificate.Type.UNDEFINED);
    certificate.setCertificateKeystoreFile(site.keyStore().toString());
    certificate.setCertificateKeystorePassword(Site.KEY_STORE_PASSWORD);
    host.addCertificate(certificate);
    connector.addSslHostConfig(host);
    connector.setProperty("SSLEnabled", "true");
    connector.setScheme("https");
    connector.setSecure(true);
    return connector;
  }

  private static void addServlets(Context context, Site site) {
    // These checks serve redeployment, and warn unless the JDK's packages are opened.
    ((StandardContext) context).setClearReferencesThreadLocals(false);
    ((StandardContext) context).setClearReferencesRmiTargets(false);
    Tomcat.addServlet(context, "files", new DefaultServlet()).addMapping(Site.FILES + "*");
    Tomcat.addServlet(context, "greetings", new GreetingServlet()).addMapping(Site.GREETINGS + "*");
    Tomcat.addServlet(context, "uploads", new UploadServlet(site)).addMapping(Site.UPLOADS + "*");
  }
}
