package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.model.Declared;
import dev.grainline.sql.Value;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes tests from what users declare. A new kind of test is one class and one entry here. */
public final class Checks {
  private static final TestShape MODEL_TEST =
      new TestShape(
          "a test of a model or source",
          List.of(
              Unique.OF_COLUMNS,
              Relationship.OF_COLUMNS,
              RowCount.KIND,
              Volume.KIND,
              MaxDeleted.KIND,
              Expression.KIND,
              SqlTest.SQL,
              SqlTest.MACRO));
  private static final TestShape COLUMN_TEST =
      new TestShape(
          "a test of a column",
          List.of(
              NotNull.KIND,
              Unique.OF_COLUMN,
              AcceptedValues.KIND,
              Range.KIND,
              Matches.KIND,
              Relationship.OF_COLUMN,
              NullRate.KIND,
              Mean.KIND,
              Expression.KIND,
              SqlTest.SQL,
              SqlTest.MACRO));

  public static final Key<List<Settings>> TESTS =
      Key.of("tests", Shapes.listOf(MODEL_TEST), "What each partition must pass to be published.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<List<Settings>> COLUMN_TESTS =
      Key.of("tests", Shapes.listOf(COLUMN_TEST), "What the column must pass to be published.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<List<Value>> ENUM =
      Key.of("enum", AcceptedValues.VALUES, "The values it may hold: short for accepted_values.")
          .outsideDefinition();

  private final Templates templates;
  private final Diagnostics diagnostics;
  private final Map<String, Check> byName = new LinkedHashMap<>();

  private Checks(Templates templates, Diagnostics diagnostics) {
    this.templates = templates;
    this.diagnostics = diagnostics;
  }

  /** The tests that a model or source declares, on its columns and on itself. */
  public static List<Check> declared(Declared owner, Templates templates, Diagnostics diagnostics) {
    Checks checks = new Checks(templates, diagnostics);
    for (Named<Settings> column : owner.columns()) {
      Settings settings = column.value();
      TestScope focus = new TestScope(List.of(column.name()), List.of());
      if (settings.has(ENUM)) {
        Rule rule = new AcceptedValues(focus, settings.get(ENUM));
        String name = checks.unused(title("enum", rule));
        checks.byName.put(
            name,
            new Check(name, Severity.ERROR, settings.at(ENUM), Optional.of(column.name()), rule));
      }
      settings.get(COLUMN_TESTS).forEach(entry -> checks.add(entry, COLUMN_TEST, focus, ""));
    }
    TestScope whole = new TestScope(List.of(), List.of());
    owner.settings().get(TESTS).forEach(entry -> checks.add(entry, MODEL_TEST, whole, ""));
    return List.copyOf(checks.byName.values());
  }

  /**
   * Tests of a part of a model's rows, such as a union's branch.
   *
   * @param entries what {@link #TESTS} read
   * @param part goes before each test's name
   * @param condition the SQL that picks the part's rows
   */
  public static List<Check> ofPart(
      List<Settings> entries,
      String part,
      String condition,
      Templates templates,
      Diagnostics diagnostics) {
    Checks checks = new Checks(templates, diagnostics);
    for (Settings entry : entries) {
      Template filter = new Template(List.of(new Template.Code(condition, entry.at())), entry.at());
      checks.add(entry, MODEL_TEST, new TestScope(List.of(), List.of(filter)), part + ".");
    }
    return List.copyOf(checks.byName.values());
  }

  /** The test that the columns identify a row; with none, that a partition has at most one. */
  public static Check grain(List<String> columns, boolean mayHoldNull, Location at) {
    Rule rule = new Grain(List.copyOf(columns), mayHoldNull);
    return new Check(title("grain", rule), Severity.ERROR, at, Optional.empty(), rule);
  }

  /** The test in {@code tests/NAME.sql}: a query for the rows that are wrong. */
  public static Check singular(String name, Template sql) {
    return new Check(
        name, Severity.ERROR, sql.at(), Optional.empty(), new SqlTest(name, List.of(), sql));
  }

  /**
   * Text that changes with a test's meaning or severity, and not with its layout, name or order.
   */
  public static String fingerprint(List<Check> checks) {
    return checks.stream()
        .map(check -> check.severity() + " " + check.rule().definition())
        .sorted()
        .collect(joining("\n"));
  }

  private void add(Settings entry, TestShape shape, TestScope given, String prefix) {
    TestKind<?> kind = shape.kind(entry);
    Location at = entry.at(kind.key());
    if (entry.has(SqlTest.ARGS) && !entry.has(SqlTest.MACRO.key())) {
      diagnostics.error(entry.at(SqlTest.ARGS), "only a macro test takes args", "remove them");
    }
    List<Template> filters = new ArrayList<>(given.filters());
    entry.find(TestShape.WHERE).ifPresent(sql -> filters.add(templates.compile(sql, diagnostics)));
    filters.forEach(filter -> Expression.requireRowLevel(filter, diagnostics));
    TestScope focus = new TestScope(given.columns(), List.copyOf(filters));
    Rule rule =
        kind.rule(new TestKind.Draft(entry, focus, at, templates, diagnostics)).orElse(null);
    if (rule == null) {
      return;
    }
    if (entry.has(Unique.SCOPE) && rule instanceof Unique unique) {
      rule = new Unique(unique.focus(), entry.get(Unique.SCOPE) == Unique.Scope.TABLE);
    } else if (entry.has(Unique.SCOPE)) {
      diagnostics.error(entry.at(Unique.SCOPE), "only a unique test takes a scope", "remove it");
    }
    Severity severity = entry.get(TestShape.SEVERITY);
    if (severity == Severity.QUARANTINE && !(rule instanceof RowRule)) {
      diagnostics.error(
          entry.at(TestShape.SEVERITY),
          kind.name() + " does not judge a row by itself, so it cannot quarantine one",
          "use error or warn; quarantine is for not_null, accepted_values, range, pattern,"
              + " relationships and expression");
      return;
    }
    Optional<String> chosen = entry.find(TestShape.NAME).map(name -> prefix + name);
    if (chosen.filter(byName::containsKey).isPresent()) {
      diagnostics.error(
          entry.at(TestShape.NAME), "another test is named " + chosen.get(), "choose another name");
    }
    String usual = prefix + title(rule instanceof SqlTest sql ? sql.label() : kind.name(), rule);
    String name = unused(chosen.orElse(usual));
    byName.put(
        name,
        new Check(
            name,
            severity,
            at,
            given.columns().stream().findFirst(),
            Tolerant.of(rule, entry, diagnostics),
            entry.get(TestShape.STORE_FAILURES)));
  }

  private static String title(String kind, Rule rule) {
    return rule.columns().isEmpty() ? kind : kind + "(" + String.join(", ", rule.columns()) + ")";
  }

  private String unused(String name) {
    String free = name;
    for (int number = 2; byName.containsKey(free); number++) {
      free = name + " #" + number;
    }
    return free;
  }
}
