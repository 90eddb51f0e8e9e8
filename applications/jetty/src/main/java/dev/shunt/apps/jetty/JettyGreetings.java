package dev.shunt.apps.jetty;

import dev.shunt.apps.http.Greetings;
import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import dev.shunt.bench.work.Plan;

/** The workload {@code jetty}. */
final class JettyGreetings extends Greetings {
  @Override
  protected WebServer start(Plan plan) throws Exception {
    return JettyServer.start(new Site(plan.directory()));
  }
}
