package dev.shunt.it.junit;

import dev.shunt.analysis.explain.Explanation;
import dev.shunt.analysis.model.Progress;
import dev.shunt.analysis.model.Trace;
import java.io.IOException;
import java.nio.file.Path;

/** Prints what an explanation of a trace could not see. */
public final class Explainer {
  private Explainer() {}

  public static void main(String[] args) throws IOException {
    Explanation.of(Trace.open(Path.of(args[0]), Progress.SILENT), Progress.SILENT)
        .unseen()
        .forEach(System.out::println);
  }
}
