package dev.grainline.api;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the command line to the API, and the API to being a good guest. */
class ApiBoundaryTest {
  private static final String CLI = "dev.grainline.cli";
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .importPaths(
              Stream.of("core", "adapters", "cli")
                  .map(module -> Path.of("..", module, "target", "classes", "dev"))
                  .toList());

  /** Packages of values and plumbing, which do no command's work. */
  private static final Pattern SHARED =
      Pattern.compile(
          "dev\\.grainline\\.(api|cli|internal|diagnostic|time|sql|config|model|engine)\\b.*");

  private static Stream<JavaAccess<?>> calls(Stream<JavaClass> from) {
    return from.flatMap(type -> type.getCodeUnitAccessesFromSelf().stream());
  }

  private static List<String> callsTo(String names, Stream<JavaClass> from) {
    Pattern wanted = Pattern.compile(names);
    return calls(from)
        .filter(
            call ->
                wanted
                    .matcher(call.getTargetOwner().getSimpleName() + "." + call.getName())
                    .matches())
        .map(JavaAccess::getDescription)
        .toList();
  }

  private static Stream<JavaClass> in(String name) {
    return ALL.stream().filter(type -> type.getPackageName().equals(name));
  }

  @Test
  void theCommandLineOpensProjectsAndTargetsThroughTheApiAlone() {
    String opening = "Project\\.(load.*|in)|(Warehouse|Target|Adapter)\\.open|Environment\\..*";
    assertThat(callsTo(opening, in("dev.grainline.api"))).isNotEmpty();
    assertThat(callsTo(opening, in(CLI))).isEmpty();
  }

  @Test
  void noCommandWiresARunALedgerOrAnAlert() {
    noClasses()
        .that()
        .resideInAPackage(CLI)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.grainline.ledger..", "dev.grainline.alert..", "dev.grainline.openlineage..")
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching(
            "dev\\.grainline\\..*\\.(Runner|Bench|Outlook|Request|Tester|UnitTester|Compiler|RollupQuery|Selector|Baseline)(\\$.*)?")
        .check(ALL);
  }

  @Test
  void eachOtherCommandCallsOneClass() {
    Map<String, Set<String>> called = new TreeMap<>();
    calls(
            in(CLI)
                .filter(type -> type.isAssignableTo(CLI + ".Subcommand"))
                .filter(type -> !type.getModifiers().contains(JavaModifier.ABSTRACT)))
        .filter(ApiBoundaryTest::startsWork)
        .forEach(
            call ->
                called
                    .computeIfAbsent(
                        call.getOriginOwner().getSimpleName(), unused -> new TreeSet<>())
                    .add(call.getTargetOwner().getSimpleName()));
    assertThat(called)
        .containsEntry("RollbackCommand", Set.of("Rollback"))
        .containsEntry("VerifyCommand", Set.of("Verifier"))
        .doesNotContainKeys(
            "CompileCommand",
            "PlanCommand",
            "RunCommand",
            "BackfillCommand",
            "TestCommand",
            "StatusCommand",
            "SqlCommand",
            "QueryCommand")
        .allSatisfy((command, classes) -> assertThat(classes).as(command).hasSize(1));
  }

  /**
   * A constructor or a static method; any other call is on something that the command was given.
   */
  private static boolean startsWork(JavaAccess<?> call) {
    JavaClass owner = call.getTargetOwner();
    return owner.getName().startsWith("dev.grainline.")
        && !SHARED.matcher(owner.getName()).matches()
        && call.getTarget()
            .resolveMember()
            .filter(
                member ->
                    member.getName().equals("<init>")
                        || member.getModifiers().contains(JavaModifier.STATIC))
            .isPresent();
  }

  @Test
  void signaturesNameNoOpaqueType() {
    assertThat(
            in("dev.grainline.api")
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getCodeUnits().stream())
                .filter(unit -> unit.getModifiers().contains(JavaModifier.PUBLIC))
                .map(JavaCodeUnit::getAllInvolvedRawTypes)
                .flatMap(Set::stream)
                .map(JavaClass::getSimpleName))
        .contains("RunReport", "Step")
        .doesNotContain("Bench", "Outlook", "Sifted", "Want", "Loan", "Trail", "Places", "Stay");
  }

  @Test
  void onlyTheCommandLineChangesTheWholeProcess() {
    String changes =
        String.join(
            "|",
            "System\\.(exit|set.*|clearProperty)",
            "Runtime\\.(exit|halt|addShutdownHook)",
            "File\\.deleteOnExit",
            "(TimeZone|Locale|Authenticator|ProxySelector|CookieHandler|SSLContext|Thread|HttpsURLConnection)\\.setDefault.*",
            "ZoneRulesProvider\\.registerProvider",
            "Security\\.(setProperty|addProvider|insertProviderAt)",
            "DriverManager\\.(set|register|deregister).*",
            "Logger\\.(setLevel|addHandler)");
    assertThat(callsTo(changes, in(CLI))).isNotEmpty();
    assertThat(
            callsTo(changes, ALL.stream().filter(type -> !type.getPackageName().startsWith(CLI))))
        .isEmpty();
  }
}
