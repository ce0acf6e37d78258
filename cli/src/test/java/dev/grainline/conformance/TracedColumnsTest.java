package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.Access;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.Ref;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** What is told of columns with no warehouse, held against the tables that the engine builds. */
class TracedColumnsTest extends Conformance {
  /** How many random projects stand beside the fixed models. */
  private static final int PROJECTS = Integer.getInteger("grainline.projects", 3);

  private static final String EVENTS = "from: source.events\n";
  private static final String FEED = EVENTS + "grain: [user_id]\nfeed: changes\n";

  private static final Map<String, String> EVERY_KIND =
      Map.ofEntries(
          Map.entry(
              "shaped",
              EVENTS
                  + "join: {source.people: {using: [user_id]}}\nwhere: device <> 'ios'\ncolumns: {twice: {expr: 2 * amount, type: bigint}}"),
          Map.entry(
              "picked",
              "materialization: table\n"
                  + EVENTS
                  + "select: {who: user_id, top: '(select max(tier) from {{source.people}})', note: note}"),
          Map.entry(
              "sifted",
              "materialization: incremental\n"
                  + EVENTS
                  + "columns: {amount: {tests: [{range: {max: 5}, severity: quarantine}]}}"),
          Map.entry("set_aside", "sql: select * from {{ref.sifted__rejects}}"),
          Map.entry("unreadable", "sql: select * from {{source.people__rejects}}"),
          Map.entry(
              "carried",
              """
              materialization: incremental
              columns: {a: bigint, b: bigint}
              sql: >
                select sum(amount) as a, (select max(a) from {{previous}}) as b, max(note) as c
                from {{source.events}}
              """),
          Map.entry(
              "running",
              """
              materialization: cumulative
              from: source.events
              grain: [user_id]
              columns:
                mean: {agg: avg, of: amount}
                lately: {agg: avg, of: amount, window: 2 days}
                devices: {agg: count_distinct, of: device}
                notes: {agg: set, of: note}
                newest: {agg: last, of: note}
                kept: {agg: first, of: device, nulls: keep}
                days: {agg: dates, where: amount > 3}
                slots: {agg: series, of: amount, window: 2 days}
                story: {agg: history, of: [amount, device]}
                state: {agg: growth, where: "device = 'web'"}
                doubled: {expr: 2 * mean}
              """),
          Map.entry(
              "daily",
              """
              materialization: rollup
              from: source.events
              grain: [device]
              columns:
                spend: {agg: sum, of: amount}
                n: {agg: count}
                mean: {agg: avg, of: amount}
                newest: {agg: last, of: note}
                users: {agg: count_distinct, of: user_id, store: set}
                per_user: {expr: spend / users}
              """),
          Map.entry(
              "ever",
              """
              materialization: rollup
              from: ref.daily
              partition: none
              grain: []
              columns:
                per_user: {agg: combine, of: per_user}
                mean: {agg: combine, of: mean}
                newest: {agg: combine, of: newest}
                n: {agg: combine, of: n}
              """),
          Map.entry(
              "slotted",
              "materialization: reduced\n"
                  + EVENTS
                  + "grain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}, top: {agg: max, of: note}}"),
          Map.entry(
              "once",
              "materialization: deduped\n"
                  + EVENTS
                  + "grain: [user_id]\ncolumns: {amount: {agg: sum, of: amount}, copies: {agg: count}}"),
          Map.entry(
              "followed",
              "materialization: stitched\nfrom: ref.once\ngrain: [user_id]\nwithin: 1 day\ncolumns: {later: {from: source.events, agg: max, of: note}}"),
          Map.entry(
              "packed",
              "materialization: nested\n"
                  + EVENTS
                  + "select: {user_id: user_id, amount: amount, note: note}\ngrain: [user_id]\nnest: {as: items, columns: [amount, note], order_by: [seen_at]}"),
          Map.entry(
              "unpacked",
              "materialization: exploded\nfrom: ref.packed\nexplode: items\nposition: nth\ngrain: [user_id, nth]"),
          Map.entry(
              "mixed",
              """
              materialization: union
              grain: [branch, user_id, seen_at]
              branches:
                a: {from: source.events, properties: [note]}
                b: {from: ref.once, select: {user_id: user_id, amount: copies, device: 'null'}, properties: [amount]}
              """),
          Map.entry(
              "versions",
              "materialization: scd2\n" + FEED + "track: [device]\ndeleted_when: amount = 7"),
          Map.entry(
              "latest", "materialization: scd1\n" + FEED + "columns: {shout: {expr: upper(note)}}"),
          Map.entry("firsts", "materialization: scd3\n" + FEED + "track: [note]"),
          Map.entry(
              "days",
              "materialization: snapshot\nfrom: source.hosts\ngrain: [host_id]\nfeed: full"),
          Map.entry(
              "moves", "materialization: changes\n" + FEED + "track: [amount]\norder_by: [device]"),
          Map.entry("observed", "materialization: scd2\nfrom: source.people\ngrain: [user_id]"),
          Map.entry(
              "as_it_was",
              "materialization: incremental\nfrom: ref.once\nselect: {id: user_id, was: was}\njoin: {ref.versions: {using: [user_id], columns: {was: note}}}"));

  @Test
  void columnsAreThoseOfTheTablesAndNothingElseIsRead() {
    TestProject p = built("");
    assertColumnsAreTheTables(p);
    assertCompiledQueriesRun(p);

    if (!has(Capability.QUICK_STATEMENTS)) {
      return;
    }
    Project project = load(p);
    for (String changed : List.of("amount", "note")) {
      Map<Ref, List<String>> spared = spared(project, new ColumnRef(Ref.source("events"), changed));
      TestProject other = built(changed);
      assertThat(spared.values().stream().filter(columns -> !columns.isEmpty()))
          .hasSizeGreaterThan(8);
      Map<Ref, List<String>> after = rows(other, spared);
      rows(p, spared)
          .forEach(
              (ref, rows) ->
                  assertThat(after.get(ref))
                      .as("%s of %s, after a change of %s", spared.get(ref), ref, changed)
                      .isEqualTo(rows));
      assertThat(other.table("once", "*")).isNotEqualTo(p.table("once", "*"));
    }
  }

  /** Asserts that a built project compiles, is understood, and has the columns that are told. */
  static void assertColumnsAreTheTables(TestProject p) {
    p.call("compile").neverSays("unknown column");
    Project project = load(p);
    SoftAssertions softly = new SoftAssertions();
    try (Warehouse warehouse = open(project);
        Bench bench = warehouse.bench("test")) {
      for (Ref ref : project.graph().order()) {
        NodeColumns traced = project.columns().of(ref);
        List<Column> stored = bench.columns(project.node(ref));
        if (!traced.isComplete() && ref.name().matches("p\\d+_m\\d+")) {
          // Some random models are written so as not to be understood.
          softly.assertThat(Column.names(stored)).as("%s", ref).containsAll(traced.flow().names());
          softly.assertThat(traced.reads()).as("%s", ref).anyMatch(ColumnRef::isAny);
          continue;
        }

        softly
            .assertThat(traced.isUnderstood() && traced.isComplete())
            .as("%s is known", ref)
            .isTrue();
        softly.assertThat(traced.flow().names()).as("%s", ref).isEqualTo(Column.names(stored));
        for (Column column : stored) {
          traced
              .flow()
              .listed(column.name())
              .flatMap(TracedColumn::type)
              .ifPresent(
                  type ->
                      softly
                          .assertThat(type)
                          .as("%s.%s", ref, column.name())
                          .isEqualTo(column.type()));
        }
      }
    }
    softly.assertAll();
  }

  /**
   * Each compiled query is whole: the engine finds the table's columns in it, and its first rows.
   */
  private static void assertCompiledQueriesRun(TestProject p) {
    Project project = load(p);
    try (Warehouse warehouse = open(project);
        Bench bench = warehouse.bench("test")) {
      for (ModelNode model :
          project.models().stream()
              .filter(each -> project.columns().of(each.ref()).isComplete())
              .toList()) {
        String sql = p.read(".grainline/compiled/" + model.name() + ".sql");
        List<String> names = project.columns().of(model.ref()).flow().names();
        assertThat(Column.names(bench.describe(sql)))
            .as(sql)
            .startsWith(names.get(0))
            .containsAll(names);
        if (List.of("running", "daily", "mixed", "followed").contains(model.name())) {
          String first =
              "SELECT count(*) FROM " + bench.relation(model) + " WHERE ds = DATE '" + jan(1) + "'";
          assertThat(
                  bench
                      .session()
                      .query("SELECT count(*) FROM " + Sql.subquery(sql) + " AS q")
                      .get(0)
                      .number(0))
              .as(sql)
              .isPositive()
              .isEqualTo(bench.session().query(first).get(0).number(0));
        }
      }
    }
  }

  /** For each model whose rows a change of a column cannot reach, the columns that it cannot. */
  private static Map<Ref, List<String>> spared(Project project, ColumnRef changed) {
    Set<ColumnRef> reached = new HashSet<>(Set.of(changed));
    Predicate<Set<ColumnRef>> isReached =
        read ->
            read.stream()
                .anyMatch(
                    a ->
                        reached.stream()
                            .anyMatch(
                                b ->
                                    a.covers(b.relation(), b.name())
                                        || b.covers(a.relation(), a.name())));
    Map<Ref, List<String>> spared = new TreeMap<>();
    for (ModelNode model : project.models()) {
      NodeColumns traced = project.columns().of(model.ref());
      if (isReached.test(traced.uses())) {
        reached.add(ColumnRef.any(model.ref()));
        continue;
      }
      spared.put(
          model.ref(), traced.flow().keeping(column -> !isReached.test(column.from())).names());
      traced
          .flow()
          .keeping(column -> isReached.test(column.from()))
          .names()
          .forEach(name -> reached.add(new ColumnRef(model.ref(), name)));
    }
    return spared;
  }

  private static Map<Ref, List<String>> rows(TestProject p, Map<Ref, List<String>> columns) {
    Project project = load(p);
    Map<Ref, List<String>> rows = new TreeMap<>();
    try (Warehouse warehouse = open(project);
        Bench bench = warehouse.bench("test")) {
      columns.forEach(
          (ref, names) -> {
            String row =
                names.stream()
                    .map(name -> ", CAST(" + Sql.quote(name) + " AS varchar)")
                    .collect(Collectors.joining());
            rows.put(
                ref,
                bench
                    .session()
                    .query("SELECT 1" + row + " FROM " + bench.relation(project.node(ref)))
                    .stream()
                    .map(
                        each ->
                            IntStream.rangeClosed(0, names.size())
                                .mapToObj(i -> String.valueOf(each.get(i)))
                                .toList()
                                .toString())
                    .sorted()
                    .toList());
          });
    }
    return rows;
  }

  /** Builds every kind and some random projects, with other values in one column of the events. */
  private TestProject built(String changed) {
    TestProject p = project().at("2024-01-09T10:00:00Z");
    Random usual = new Random(1);
    Random others = new Random(2);
    List<String> events = new ArrayList<>(List.of("user_id,seen_at,amount,device,note"));
    for (int hour = 0; hour < 8 * 24; hour += 7) {
      Function<String, Integer> value =
          column -> (usual.nextInt(8) + (column.equals(changed) ? others.nextInt(8) : 0)) % 8;
      events.add(
          "%d,%s %02d:00:00,%d,%s,n%d"
              .formatted(
                  1 + usual.nextInt(3),
                  jan(1 + hour / 24),
                  hour % 24,
                  value.apply("amount"),
                  List.of("web", "ios", "tv").get(value.apply("device") % 3),
                  value.apply("note")));
    }
    p.events().csv("events/a.csv", events);
    p.source("hosts", "path: data/hosts/**/*.csv\ntime: day\ncolumns: {host_id: int, day: date}");
    for (int day : List.of(1, 3, 8)) {
      p.csv("hosts/day=" + jan(day) + "/zone=a/h.csv", "host_id,country", "1,BR", day + 1 + ",US");
    }
    p.source("rates", "path: data/rates.csv\ncolumns: {factor: int}")
        .csv("rates.csv", "factor", "2");
    p.source(
            "people",
            "path: data/people.jsonl\non_bad_row: quarantine\ncolumns: {user_id: {type: int, tests: [unique]}}")
        .write("data/people.jsonl", "{\"user_id\": 1}\n{\"user_id\": 2, \"tier\": \"gold\"}\n");
    EVERY_KIND.forEach(p::model);
    for (int seed = 0; seed < PROJECTS; seed++) {
      String prefix = "p" + seed + "_";
      RandomModels.project(new Random(seed * 0x9E3779B97F4A7C15L))
          .forEach(
              (name, choice) ->
                  p.model(
                      prefix + name, choice.yaml().replaceAll("\\b[mg]\\d+\\b", prefix + "$0")));
    }
    p.call("run");
    return p;
  }

  private static Project load(TestProject p) {
    return Project.load(
        p.directory(), new LoadOptions(Optional.empty(), Map.of(), p.environment()));
  }

  private static Warehouse open(Project project) {
    return Warehouse.open(project, Access.Mode.READ, Duration.ZERO, Clock.systemUTC());
  }
}
