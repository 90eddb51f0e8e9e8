package dev.shunt.cli.io;

import dev.shunt.analysis.model.Trace;
import picocli.CommandLine.Option;

/** The flag of every command that can show payload. */
public final class Reveal {
  @Option(
      names = "--reveal",
      description = "Show passwords, tokens and cookies, which are masked otherwise.")
  private boolean wanted;

  public boolean isWanted() {
    return wanted;
  }

  public Trace of(Trace trace) {
    return trace.revealed(wanted);
  }
}
