package dev.shunt.core;

import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.shunt.core");

  /** Nothing else may use them, which is also what lets the dummy's jar leave them out. */
  @Test
  void sharedMemorysPackagesDependOneWay() {
    layeredArchitecture()
        .consideringAllDependencies()
        .layer("layer")
        .definedBy("dev.shunt.core.shm")
        .layer("status")
        .definedBy("..shm.status")
        .layer("pairing")
        .definedBy("..shm.pairing")
        .layer("memory")
        .definedBy("..shm.memory")
        .layer("ring")
        .definedBy("..shm.ring")
        .layer("waiting")
        .definedBy("..shm.waiting")
        .whereLayer("layer")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("status")
        .mayOnlyBeAccessedByLayers("layer")
        .whereLayer("pairing")
        .mayOnlyBeAccessedByLayers("layer", "status")
        .whereLayer("memory")
        .mayOnlyBeAccessedByLayers("layer", "pairing")
        .whereLayer("ring")
        .mayOnlyBeAccessedByLayers("layer", "status", "pairing", "memory")
        .whereLayer("waiting")
        .mayOnlyBeAccessedByLayers("layer", "status", "ring")
        .check(CORE);
  }

  @Test
  void noOtherPackagesFormACycle() {
    slices().matching("dev.shunt.core.(**)").should().beFreeOfCycles().check(CORE);
  }
}
