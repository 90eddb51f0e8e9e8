package dev.shunt.apps.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shunt.bench.work.ChildJvm;
import dev.shunt.bench.work.Plan;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** Greetings from a Spring Boot application, started with {@code java -jar}. */
final class FatJarGreetings extends Greetings {
  @Override
  protected WebServer start(Plan plan) throws IOException {
    // This class is in one of the application's libraries, whose folder is beside the fat jar.
    Path jar = ChildJvm.jarOf(getClass()).resolveSibling("../app-fat.jar").normalize();
    Process server =
        ChildJvm.java(plan, List.of("-Djava.io.tmpdir=" + plan.directory(), "-jar", jar.toString()))
            .redirectOutput(ProcessBuilder.Redirect.PIPE)
            .start();
    String line = server.inputReader(UTF_8).readLine();
    if (line == null || !line.startsWith(WebServer.ANNOUNCEMENT)) {
      server.destroy();
      throw new IOException(jar + " did not start: " + line);
    }
    URI address = URI.create(line.substring(WebServer.ANNOUNCEMENT.length()));
    return new WebServer(List.of(address), () -> stop(server));
  }

  private static void stop(Process server) throws IOException, InterruptedException {
    server.getOutputStream().close();
    int status = server.waitFor();
    if (status != 0) {
      throw new IOException("the server exited with status " + status);
    }
  }
}
