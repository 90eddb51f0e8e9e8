package dev.shunt.apps.jetty;

import dev.shunt.apps.http.Greetings;
import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import dev.shunt.bench.work.Plan;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;

/** The workloads {@code jetty} and {@code jetty-blocking}. */
final class JettyGreetings extends Greetings {
  @Override
  protected WebServer start(Plan plan) throws Exception {
    return JettyServer.start(
        new Site(plan.directory()),
        plan.workload().endsWith("-blocking")
            ? InvocationType.BLOCKING
            : InvocationType.NON_BLOCKING);
  }
}
