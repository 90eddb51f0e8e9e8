package dev.shunt.bench;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
  @TempDir Path folder;

  private Catalogue declare(String fields) throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("shop")).resolve("workloads.json"),
        "[{description: d, program: P, " + fields + "}]");
    return new Catalogue(folder);
  }

  @Test
  void anApplicationThatIsNotBuiltSaysHowToBuildIt() throws IOException {
    Catalogue catalogue = declare("name: orders, figure: mean");
    assertThatThrownBy(() -> catalogue.named("orders"))
        .hasMessageContainingAll("'orders' is not built", "-Pheavy", "-pl applications/shop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "name: a                          | lacks its 'figure'",
        "name: a, figure: fast            | fast' is not one of [median",
        "name: a, figure: mean, warmup: 3 | warmup' is not one of [name",
        "name: h2, figure: mean           | already a workload 'h2'"
      })
  void aBadDeclarationIsNamed(String fields, String complaint) {
    assertThatThrownBy(() -> declare(fields))
        .hasMessageContainingAll("shop/workloads.json: ", complaint);
  }
}
