package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The profile command. */
class ProfileTest extends Conformance {
  private static List<List<Object>> profile(TestProject p, String... args) {
    return Rows.parse(
        p.call(
                Stream.concat(Stream.of("profile", "--format", "json"), Stream.of(args))
                    .toArray(String[]::new))
            .out());
  }

  @Test
  void describesEachColumn() {
    TestProject p =
        project()
            .write(
                "data/log.jsonl",
                """
        {"n": 10, "select": "b", "tags": {"a": 1}}
        {"n": 9, "select": "it's", "tags": {"a": 1}}
        {"n": 10, "tags": {"a": null}}
        {"n": 2}
        {"n": 3, "never": null}
        """);
    p.source(
        "log",
        "path: data/log.jsonl\ncolumns: {n: int, select: varchar, tags: 'map(varchar,int)', never: date}");
    p.model("nothing", "sql: select n from {{source.log}} l where n < 0");
    p.fails(1, "profile", "log").says("grainline run");
    p.call("run");
    assertThat(profile(p, "source:log"))
        .containsExactly(
            row("n", "int", 5, 0, 4, "2", "10", "10 (2), 2 (1), 3 (1)"),
            row("select", "varchar", 5, 3, 2, "b", "it's", "b (1), it's (1)"),
            row("tags", "map(varchar,int)", 5, 2, 2, null, null, "{\"a\":1} (2), {\"a\":null} (1)"),
            row("never", "date", 5, 5, 0, null, null, ""));
    assertThat(profile(p, "nothing")).containsExactly(row("n", "int", 0, 0, 0, null, null, ""));
    p.fails(2, "profile", "log", "--duplicates", "n").says("has no time");
  }

  @Test
  void aWindowCatchesTheShareThatItIsSaidTo() {
    Trail trail = Trail.of(4096);
    List<Trail.Event> events = trail.events(60, 6);
    TestProject p = trail.prepare(project(), "log");
    trail.write(p, "log/all.csv", events);
    p.model("clean", "materialization: deduped\nfrom: source.log\ngrain: [id]\nwindow: 1 hour");
    p.call("run");
    List<List<Object>> windows = profile(p, "log", "--duplicates", "id");
    long copies = events.size() - events.stream().map(Trail.Event::id).distinct().count();
    long dropped = events.size() - (Long) p.value("SELECT count(*) FROM {{ref.clean}} c");
    assertThat(windows.stream().mapToLong(window -> (Long) window.get(1)).sum()).isEqualTo(copies);
    assertThat(windows.stream().map(window -> row(window.get(0), window.get(2))))
        .contains(row("1 hour", Math.floor(1000.0 * dropped / copies) / 10));
    assertThat(windows.get(windows.size() - 1).get(2)).isEqualTo(100L);
    assertThat(profile(p, "log", "--duplicates", "id", "at,amount"))
        .extracting(window -> window.get(0))
        .containsExactly("0 seconds");
    p.call("profile", "clean", "--duplicates", "id", "at").says("no two rows");
    p.fails(2, "profile", "log", "--duplicates", "amont").says("did you mean", "amount");
  }
}
