package dev.shunt.it.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.shunt.it.harness.Jvm;
import dev.shunt.it.harness.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** nginx, which waits for edges in a forked worker, between two JVMs. */
class NativeNginxIT extends Preloading {
  private static final String CONFIGURATION =
      """
      %s
      daemon off;
      pid nginx.pid;
      events {}
      http {
        access_log off;
        client_body_temp_path body;
        proxy_temp_path proxy;
        fastcgi_temp_path fastcgi;
        uwsgi_temp_path uwsgi;
        scgi_temp_path scgi;
        sendfile on;
        upstream jvm { server 127.0.0.1:%s; keepalive 2; }
        server {
          listen 127.0.0.1:%d;
          location / { proxy_pass http://jvm; proxy_http_version 1.1; proxy_set_header Connection ""; }
        }
      }
      """;

  @Test
  void usesTheRingOnBothSides() throws Exception {
    Path program = Tool.require("nginx").program();
    Jvm server = sandbox.java(Pages.class, "server").adapter(PATIENT_RING + ",name=server").start();
    int port = freePort();
    String user = new UnixSystem().getUid() == 0 ? "user root;" : "";
    Path file =
        Files.writeString(
            sandbox.workDir().resolve("nginx.conf"),
            CONFIGURATION.formatted(user, server.awaitLine("port "), port));
    Jvm nginx =
        sandbox.program(
            launcher(true), program, "-p", sandbox.workDir(), "-c", file, "-e", "stderr");
    // It listens before it writes this.
    while (Files.notExists(sandbox.workDir().resolve("nginx.pid"))) {
      assertThat(nginx.isAlive()).as("%s", nginx).isTrue();
      Thread.sleep(10);
    }

    assertOnRing(
        sandbox.java(Pages.class, port).adapter(PATIENT_RING + ",name=client").run(), "client");
    nginx.signal("TERM");
    assertOnRing(nginx.awaitSuccess(), "nginx");
    server.send("");
    assertOnRing(server.awaitSuccess(), "server");
  }
}
