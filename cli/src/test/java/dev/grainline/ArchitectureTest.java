package dev.grainline;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.grainline.Modules.ADAPTERS;
import static dev.grainline.Modules.CLI;
import static dev.grainline.Modules.CORE;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the directions in which modules and packages depend. */
class ArchitectureTest {
  /** Each uses only those before it. A package that is not listed may use all of these. */
  private static final List<String> SPINE =
      List.of(
          "internal",
          "diagnostic",
          "time",
          "sql",
          "config",
          "model",
          "engine",
          "spi",
          "template",
          "aggregate",
          "check",
          "additivity",
          "ingest",
          "materialization",
          "graph",
          "project",
          "git",
          "ledger",
          "plan",
          "run");

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.grainline." + name + "..").toArray(String[]::new);
  }

  @Test
  void eachPackageOfTheSpineUsesOnlyThoseBeforeIt() {
    for (int i = 0; i < SPINE.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(List.of(SPINE.get(i))))
          .should()
          .dependOnClassesThat(
              resideInAPackage("dev.grainline..")
                  .and(resideOutsideOfPackages(packages(SPINE.subList(0, i + 1)))))
          .allowEmptyShould(true)
          .check(CORE);
    }
  }

  @Test
  void featuresBuiltOnTheSpineHaveNoCycles() {
    slices().matching("dev.grainline.(*)..").should().beFreeOfCycles().check(CORE);
  }

  @Test
  void onlyAdaptersKnowAnEngine() {
    Stream<String> ours = ADAPTERS.stream().map(type -> type.getPackageName() + "..").distinct();
    String[] forbidden =
        Stream.concat(ours, Stream.of("java.sql..", "org.jdbi..", "org.duckdb..", "io.trino.."))
            .toArray(String[]::new);
    for (JavaClasses module : List.of(CORE, CLI)) {
      noClasses().should().dependOnClassesThat().resideInAnyPackage(forbidden).check(module);
    }
  }

  @Test
  void adaptersUseNothingThatPlansOrRuns() {
    List<String> later = SPINE.subList(SPINE.indexOf("materialization"), SPINE.size());
    noClasses().should().dependOnClassesThat().resideInAnyPackage(packages(later)).check(ADAPTERS);
  }

  @Test
  void onlyTheZoneClockAppliesAZonesRules() {
    Set<String> conversions = Set.of("getRules", "atZone", "atZoneSameInstant", "atStartOfDay");
    DescribedPredicate<JavaMethodCall> byJavasRules =
        DescribedPredicate.describe(
            "Java's rules for a zone",
            call ->
                call.getTargetOwner().getPackageName().equals("java.time")
                    && conversions.contains(call.getName())
                    && (call.getTargetOwner().isEquivalentTo(ZoneId.class)
                        || !call.getTarget().getRawParameterTypes().isEmpty()));
    for (JavaClasses module : List.of(CORE, CLI)) {
      noClasses()
          .that()
          .resideOutsideOfPackage("dev.grainline.time.internal")
          .should()
          .callMethodWhere(byJavasRules)
          .check(module);
    }
  }

  @Test
  void onlyTheCommandLinePrints() {
    for (JavaClasses module : List.of(CORE, ADAPTERS)) {
      NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(module);
    }
  }
}
