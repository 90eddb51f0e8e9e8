package dev.shunt.apps.databases;

/**
 * {@code postgres} or {@code redis} starts that server, prints its rule for {@code redirect}, and
 * stops it at the first input. {@code LIBRARY PORT} makes requests until then, and stays connected
 * if that input is {@code idle}.
 */
public final class Main {
  private static final int FIRST_REQUESTS = 1000;

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 1) {
      try (Database database = Database.start(arguments[0])) {
        System.out.println("rule " + database.port + ":" + database.socket);
        System.in.read();
      }
      return;
    }
    Clients.Client client = Clients.connect(arguments[0], Integer.parseInt(arguments[1]));
    try (AutoCloseable closer = client.closer()) {
      for (int done = 1; done <= FIRST_REQUESTS || System.in.available() == 0; done++) {
        client.request().make();
        if (done == FIRST_REQUESTS) {
          System.out.println("answered " + done);
        }
      }
      if (System.in.read() == 'i') {
        System.out.println("idle");
        client.idle().make();
      }
    }
  }
}
