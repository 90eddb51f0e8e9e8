package dev.shunt.apps.webflux;

import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Serves the working directory's site. Spring's own handler sends the files. */
@SpringBootApplication
@RestController
public class WebFluxApplication {
  private final Site site = Site.inWorkingDirectory();

  public static void main(String[] arguments) throws Exception {
    ConfigurableApplicationContext context =
        SpringApplication.run(WebFluxApplication.class, arguments);
    int port = context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    new WebServer(List.of(WebServer.address("http", port)), context).serveUntilInput();
  }

  @GetMapping(Site.GREETINGS + "{name}")
  String greet(@PathVariable("name") String name) {
    return Site.greeting(name);
  }

  @PutMapping(Site.UPLOADS + "{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  Mono<Void> upload(@PathVariable("name") String name, ServerHttpRequest request) {
    return DataBufferUtils.write(request.getBody(), site.upload(name));
  }
}
