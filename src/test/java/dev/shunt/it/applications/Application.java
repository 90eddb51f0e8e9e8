package dev.shunt.it.applications;

import dev.shunt.it.harness.Jars;
import dev.shunt.it.harness.JvmCommand;
import dev.shunt.it.harness.Sandbox;
import java.nio.file.Path;
import java.util.List;

/** A module of {@code applications}, named by its folder. */
record Application(String module) {
  /** Adapter options for the behaviour that a user gets, and a report of each connection. */
  static final String DEFAULTS = "log=info";

  /** Adapter options that keep bytes on the ring however loaded the machine is. */
  static final String FORCED_RING = "log=info,pair=always,backoff=false,contact=60s";

  /** Prepares a JVM that has only this application and its libraries on its class path. */
  JvmCommand java(Sandbox sandbox, String main, Object... arguments) {
    return sandbox.java(List.of(jar(), libraries().resolve("*")), main, arguments);
  }

  Path jar() {
    return Jars.built("applications/" + module + "/target/app.jar");
  }

  /** The folder of the runtime libraries, each named {@code GROUP.ARTIFACT-VERSION.jar}. */
  Path libraries() {
    return jar().resolveSibling("lib");
  }
}
