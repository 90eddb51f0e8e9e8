package dev.shunt.it.program;

import java.io.IOException;
import java.util.List;
import java.util.TreeSet;

/** Uses a connection, then prints what an application could notice of an agent. */
public final class Surroundings {
  private static final List<String> RESOURCES =
      List.of(
          "org/slf4j/Logger.class",
          "ch/qos/logback/classic/Logger.class",
          "ch/qos/logback/core/Context.class",
          "META-INF/services/org.slf4j.spi.SLF4JServiceProvider",
          "logback.xml");

  private Surroundings() {}

  public static void main(String[] args) throws Exception {
    Talk.bothEnds(Wire.WARM_UP_ROUNDS).close();
    printResources();
    printPackages();
    System.out.println(new TreeSet<>(System.getProperties().stringPropertyNames()));
  }

  private static void printResources() throws IOException {
    for (String name : RESOURCES) {
      System.out.println(name + " " + ClassLoader.getSystemResources(name).hasMoreElements());
    }
  }

  private static void printPackages() {
    Module application = Surroundings.class.getModule();
    Module base = Object.class.getModule();
    for (String name : new TreeSet<>(base.getPackages())) {
      if (base.isExported(name, application)) {
        System.out.println(name + (base.isOpen(name, application) ? " open" : " exported"));
      }
    }
  }
}
