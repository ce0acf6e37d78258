package dev.grainline.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.check.Auditor;
import dev.grainline.check.Check;
import dev.grainline.check.Checks;
import dev.grainline.check.Severity;
import dev.grainline.check.Subject;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The auditor's SQL over a range, against plain Java that looks at one partition at a time. */
class AuditorTest extends Conformance {
  private static final Calendar DAYS = new Calendar(PartitionSize.DAY, ZoneOffset.UTC);
  private static final int LAST_DAY = 8;
  private static final String TESTS =
      """
      columns:
        k: {tests: [unique, {relationships: {to: ref.parent, field: a}}]}
        v:
          enum: [0, 1, 2]
          tests: [not_null, {range: {min: 1}, where: k > 1}, {null_rate: 25%}, {mean: {max: 1.5}}, {pattern: '[01]'}]
      tests:
        - unique: [k, v]
        - relationships: {columns: [k, v], to: ref.parent, fields: [a, b]}
        - row_count: {min: 2, max: 5}
        - expression: k >= v
        - {sql: "select * from {{this}} t where v = 0", where: k < 3}
        - max_deleted: 50%
        - {volume: {max_change: 50%, trailing: 2}}
      """;

  /** Here -1 stands for NULL. */
  private record Event(int day, int k, int v) {
    String sql() {
      return "(DATE '%s', %s, %s)".formatted(jan(day), literal(k), literal(v));
    }

    private static String literal(int value) {
      return value == -1 ? "CAST(NULL AS int)" : Integer.toString(value);
    }
  }

  @Property(tries = 15)
  void findsWhatANaiveJudgeFinds(@ForAll long seed) {
    Random random = new Random(seed);
    List<Event> events = new ArrayList<>(List.of(new Event(1, 1, 1)));
    for (int day = 1; day <= LAST_DAY; day++) {
      for (int n = random.nextInt(8); n > 0; n--) {
        events.add(new Event(day, random.nextInt(6) - 1, random.nextInt(5) - 1));
      }
    }
    int first = 1 + random.nextInt(3);
    List<String> expected = new ArrayList<>();
    for (int day = first; day <= LAST_DAY; day++) {
      for (Map.Entry<String, Long> failed : naive(events, day).entrySet()) {
        expected.add(failed.getKey() + " " + jan(day) + " " + failed.getValue());
      }
    }
    try (Engine engine = open();
        Session session = engine.session("audit", statement -> {})) {
      assertThat(Auditor.audit(session, new Events(events, first), checks()))
          .map(f -> f.check().name() + " " + DAYS.describe(f.partition()) + " " + f.count())
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void passingTestsShareStatements() {
    List<String> statements = new ArrayList<>();
    List<Check> checks =
        checks().stream()
            .filter(c -> c.isRowLevel() || c.name().matches("(grain|mean|null_rate).*"))
            .toList();
    try (Engine engine = open();
        Session session = engine.session("audit", statements::add)) {
      assertThat(Auditor.audit(session, new Events(List.of(new Event(2, 1, 1)), 1), checks))
          .isEmpty();
    }
    assertThat(statements).hasSize(2);
  }

  private static Map<String, Long> naive(List<Event> all, int day) {
    List<Event> rows = all.stream().filter(e -> e.day() == day).toList();
    Function<Predicate<Event>, Long> count = wrong -> rows.stream().filter(wrong).count();
    Function<Event, Long> sameKey = row -> count.apply(e -> e.k() == row.k());
    Map<String, Long> found = new HashMap<>();
    found.put("grain(k)", count.apply(e -> e.k() < 0 || sameKey.apply(e) > 1));
    found.put(
        "unique(k)",
        rows.stream()
            .filter(e -> e.k() >= 0 && sameKey.apply(e) > 1)
            .map(Event::k)
            .distinct()
            .count());
    found.put(
        "unique(k, v)",
        rows.stream()
            .filter(e -> (e.k() >= 0 || e.v() >= 0) && Collections.frequency(rows, e) > 1)
            .distinct()
            .count());
    found.put("relationships(k)", count.apply(e -> e.k() == 0 || e.k() > 2));
    found.put(
        "relationships(k, v)",
        count.apply(e -> e.k() >= 0 && e.v() >= 0 && !(e.k() == 1 && e.v() == 1)));
    found.put("enum(v)", count.apply(e -> e.v() > 2));
    found.put("pattern(v)", count.apply(e -> e.v() > 1));
    found.put("range(v)", count.apply(e -> e.k() > 1 && e.v() == 0));
    found.put("expression", count.apply(e -> e.k() >= 0 && e.k() < e.v()));
    found.put("sql", count.apply(e -> e.k() >= 0 && e.k() < 3 && e.v() == 0));
    long nulls = count.apply(e -> e.v() < 0);
    found.put("not_null(v)", nulls);
    found.put("null_rate(v)", nulls * 4 > rows.size() ? nulls : 0);
    double mean = rows.stream().mapToInt(Event::v).filter(v -> v >= 0).average().orElse(0);
    found.put("mean(v)", mean > 1.5 ? rows.size() - nulls : 0);
    List<Integer> before =
        all.stream()
            .filter(e -> e.day() == day - 1 && e.k() >= 0)
            .map(Event::k)
            .distinct()
            .toList();
    long gone = before.stream().filter(k -> count.apply(e -> e.k() == k) == 0).count();
    found.put("max_deleted", gone * 2 > before.size() ? gone : 0);
    found.values().removeIf(n -> n == 0);
    if (rows.size() < 2 || rows.size() > 5) {
      found.put("row_count", (long) rows.size());
    }
    double usual =
        all.stream().filter(e -> e.day() < day && e.day() >= day - 2).count()
            / (day > 2 ? 2.0 : 1.0);
    if (usual > 0 && Math.abs(rows.size() - usual) > usual / 2) {
      found.put("volume", (long) rows.size());
    }
    return found;
  }

  /** They only warn, so that every partition counts for those after it. */
  private static List<Check> checks() {
    Key<List<Named<Settings>>> columns =
        Key.of(
            "columns", Shapes.mapOf(Section.of("a column", Checks.COLUMN_TESTS, Checks.ENUM)), "");
    Settings settings = read(Section.of("a source", columns, Checks.TESTS), TESTS);
    List<Check> checks =
        new ArrayList<>(
            Checks.declared(
                new Source(Ref.source("s"), "s.yml", settings, settings.get(columns)),
                new Templates(Map.of(), Map.of(), "", List.of()),
                new Diagnostics()));
    checks.add(Checks.grain(List.of("k"), false, settings.at()));
    checks.replaceAll(c -> new Check(c.name(), Severity.WARN, c.at(), c.column(), c.rule()));
    return checks;
  }

  private static Settings read(Section section, String yaml) {
    Diagnostics diagnostics = new Diagnostics();
    Yaml document = YamlReader.read(new TextFile("s.yml", yaml), diagnostics).orElseThrow();
    Settings settings = section.readWhatFits(document, diagnostics);
    diagnostics.throwErrors();
    return settings;
  }

  private Engine open() {
    Adapter adapter = TestEngine.current().adapter();
    String target = TestEngine.current().target("s");
    TestProject project = project();
    return adapter.open(
        read(new Section("a target", adapter.keys()), target),
        new Access(
            Access.Mode.SCRATCH,
            project.directory(),
            DAYS.zone(),
            new Places(project.schema()),
            "audit",
            Duration.ZERO));
  }

  /** The days from {@code first} on are under test, and those before it are published. */
  private record Events(List<Event> events, int first) implements Subject {
    private static LocalDateTime start(int day) {
      return LocalDate.parse(jan(day)).atStartOfDay();
    }

    @Override
    public Optional<Calendar> calendar() {
      return Optional.of(DAYS);
    }

    @Override
    public Interval range() {
      return new Interval(start(first), start(LAST_DAY + 1));
    }

    @Override
    public IntervalSet open() {
      return IntervalSet.EMPTY;
    }

    @Override
    public List<Column> columns() {
      return List.of(new Column("k", SqlType.Simple.INT), new Column("v", SqlType.Simple.INT));
    }

    @Override
    public List<String> grain() {
      return List.of("k");
    }

    @Override
    public String rows() {
      return contents(range());
    }

    @Override
    public String contents(Interval span) {
      return "(SELECT * FROM (VALUES %s) t (%2$s, k, v) WHERE %2$s >= %3$s AND %2$s < %4$s)"
          .formatted(
              events.stream().map(Event::sql).collect(joining(", ")),
              PARTITION,
              Sql.date(span.start().toLocalDate()),
              Sql.date(span.end().toLocalDate()));
    }

    @Override
    public IntervalSet earlier() {
      return IntervalSet.of(new Interval(start(1), start(first)));
    }

    @Override
    public Optional<String> alive(Interval span) {
      return Optional.of(
          "(SELECT DISTINCT k, " + PARTITION + " FROM " + contents(span) + " c WHERE k >= 0)");
    }

    @Override
    public String whole(Ref other) {
      return "(SELECT * FROM (VALUES (1, 1), (1, 1), (2, NULL), (NULL, 2)) t (a, b))";
    }

    @Override
    public String query(Template sql, Optional<String> column, Interval partition) {
      return sql.render(hole -> "(SELECT k, v FROM " + contents(partition) + " c)");
    }

    @Override
    public String expression(Template sql, Optional<String> column) {
      return sql.render(Object::toString);
    }
  }
}
