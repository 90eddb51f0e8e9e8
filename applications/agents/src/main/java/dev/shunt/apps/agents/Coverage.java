package dev.shunt.apps.agents;

import java.io.File;
import java.io.IOException;
import org.jacoco.core.tools.ExecFileLoader;

/** Lists the classes in which a JaCoCo file shows that code ran. */
public final class Coverage {
  private Coverage() {}

  public static void main(String[] args) throws IOException {
    ExecFileLoader loader = new ExecFileLoader();
    loader.load(new File(args[0]));
    loader.getExecutionDataStore().getContents().stream()
        .filter(data -> data.hasHits())
        .forEach(data -> System.out.println(data.getName()));
  }
}
