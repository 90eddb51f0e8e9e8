package dev.shunt.apps.mvc;

import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Serves the working directory's site. Spring's own handler sends the files. */
@SpringBootApplication
@RestController
public class MvcApplication {
  private final Site site = Site.inWorkingDirectory();

  public static void main(String[] arguments) throws Exception {
    ConfigurableApplicationContext context = SpringApplication.run(MvcApplication.class, arguments);
    int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    new WebServer(List.of(WebServer.address("http", port)), context).serveUntilInput();
  }

  @GetMapping(Site.GREETINGS + "{name}")
  String greet(@PathVariable("name") String name) {
    return Site.greeting(name);
  }

  @PutMapping(Site.UPLOADS + "{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void upload(@PathVariable("name") String name, InputStream body) throws IOException {
    Files.copy(body, site.upload(name));
  }
}
