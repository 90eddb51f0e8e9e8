package dev.shunt.apps.tomcat;

import dev.shunt.apps.http.Greetings;
import dev.shunt.apps.http.Site;
import dev.shunt.apps.http.WebServer;
import dev.shunt.bench.work.Plan;
import org.apache.catalina.LifecycleException;

/** The workloads {@code tomcat} and {@code tomcat-nio2}. */
final class TomcatGreetings extends Greetings {
  @Override
  protected WebServer start(Plan plan) throws LifecycleException {
    String io = plan.workload().endsWith("nio2") ? "Nio2" : "Nio";
    return TomcatServer.start(new Site(plan.directory()), io);
  }
}
