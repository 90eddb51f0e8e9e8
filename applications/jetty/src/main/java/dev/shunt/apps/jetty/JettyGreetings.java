package dev.shunt.apps.jetty;

import dev.shunt.apps.http.Greetings;
import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import dev.shunt.bench.work.Plan;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;

/** Jetty's workloads. All but {@code jetty} have a handler that may block, which is the default. */
final class JettyGreetings extends Greetings {
  @Override
  protected WebServer start(Plan plan) throws Exception {
    return JettyServer.start(
        new Site(plan.directory()),
        plan.workload().equals("jetty") ? InvocationType.NON_BLOCKING : InvocationType.BLOCKING);
  }
}
