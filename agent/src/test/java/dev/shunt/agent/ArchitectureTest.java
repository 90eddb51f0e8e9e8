package dev.shunt.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.shunt.core.RealCalls;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses AGENT = new ClassFileImporter().importPath("target/classes");

  @Test
  void theFrontEndsAreSiblingsThatKnowNothingOfStartUp() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("start-up")
        .definedBy("dev.shunt.agent")
        .layer("diagnosis")
        .definedBy("..agent.diagnosis")
        .layer("jdk")
        .definedBy("..agent.jdk")
        .layer("netty")
        .definedBy("..agent.netty")
        .layer("tls")
        .definedBy("..agent.tls")
        .layer("rewrite")
        .definedBy("..agent.rewrite")
        .layer("system")
        .definedBy("..agent.system")
        .whereLayer("start-up")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("diagnosis")
        .mayOnlyBeAccessedByLayers("start-up")
        .whereLayer("jdk")
        .mayOnlyBeAccessedByLayers("start-up", "diagnosis")
        .whereLayer("netty")
        .mayOnlyBeAccessedByLayers("start-up")
        .whereLayer("tls")
        .mayOnlyBeAccessedByLayers("diagnosis")
        .whereLayer("rewrite")
        .mayNotAccessAnyLayer()
        .whereLayer("system")
        .mayNotAccessAnyLayer()
        .check(AGENT);
  }

  @Test
  void eachFrontEndMakesItsSocketsRealCallsThroughOneInterface() {
    classes()
        .that()
        .resideInAPackage("dev.shunt..")
        .and()
        .haveSimpleNameEndingWith("Socket")
        .should()
        .implement(RealCalls.class)
        .andShould()
        .notBeAssignableTo("sun.nio.ch.ShuntJdk")
        .check(AGENT);
  }

  @Test
  void onlyTheRewriterUsesTheBytecodeLibrary() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..agent.rewrite")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("net.bytebuddy..")
        .check(AGENT);
  }

  /** It is defined in java.base, from where no other class can be reached. */
  @Test
  void theBridgeNeedsOnlyTheJdk() {
    noClasses()
        .that()
        .resideInAPackage("sun.nio.ch")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.shunt..")
        .check(AGENT);
  }
}
