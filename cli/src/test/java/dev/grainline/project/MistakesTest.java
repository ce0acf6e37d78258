package dev.grainline.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.CommandResult;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import org.junit.jupiter.api.Test;

/** What is said of a project that is wrong. */
class MistakesTest extends Conformance {
  private TestProject events() {
    return project(TestEngine.DUCKDB).events("1,2024-01-01 09:00:00,1,web");
  }

  @Test
  void allAreReportedAtOnceEachWithItsPlaceAndFix() {
    TestProject p = events();
    p.model("a", "materialization: cumulative\nfrom: source.events\ngrian: [user_id]\n");
    p.model("b", "materialization: table\nsql: |\n  select 1\n  from {{source.evnts}}\n");
    p.model(
        "c",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns:\n  n: {agg: bits, window: 64 days}\n  m: {agg: sum, of: amount, window: 36 hours}");
    p.model("d", "materialization: scd2\nfrom: source.events\ngrain: [user_id]");
    p.write("models/e.sql", "select {{ds}}")
        .write("models/hen.sql", "select * from {{ref.egg}} x")
        .write("models/egg.sql", "select * from {{ref.hen}} x");
    CommandResult result = p.fails(2, "compile");
    assertThat(result.err())
        .contains(
            """
        models/a.yml:3:1: unknown key "grian" in a cumulative model
          3 | grian: [user_id]
            | ^^^^^ did you mean "grain"?
        """);
    result.says(
        "b.yml:4:8",
        "\"events\"?",
        "c.yml:5",
        "at most 63",
        "c.yml:6",
        "whole number",
        "d.yml:1",
        "feed: full",
        "e.sql:1:8",
        "egg -> hen -> egg");
  }

  @Test
  void defaultsApplyByFolderToTheKindsThatHaveTheKey() {
    TestProject p =
        events()
            .settings(
                "defaults:\n  models: {partition: month, tags: [all]}\n  models/marts: {materialization: incremental, tags: [mart]}");
    p.model("plain", "from: source.events")
        .write("models/marts/monthly.yaml", "from: source.events\npartial: true")
        .call("run");
    assertThat(p.call("ls", "-s", "tag:mart").lines()).containsExactly("monthly");
    assertThat(p.lastRun("monthly").partitions()).isEqualTo(1);
    p.call("status").says("month");
  }

  @Test
  void aSecretIsNeitherShownNorNeededUntilItsTargetIsUsed() {
    String targets =
        "default_target: local\ntargets:\n  local: {type: duckdb}\n  prod: {type: trino, url: 'jdbc:trino://127.0.0.1:1', catalog: c, schema: s, user: u, %s}";
    TestProject p = events().settings(targets.formatted("password: '${SECRET}'"));
    p.call("run");
    p.call("compile", "-t", "prod");
    p.fails(2, "run", "-t", "prod").says("SECRET", "grainline.yml:");
    p.settings(targets.formatted("pasword: hunter2"))
        .fails(2, "compile")
        .says("\"password\"?")
        .neverSays("hunter2");
  }

  @Test
  void aSelectedModelFailsWithoutItsParent() {
    TestProject p =
        events()
            .model("parent", "materialization: table\nfrom: source.events")
            .model("child", "materialization: incremental\nfrom: ref.parent");
    p.fails(1, "run", "-s", "child").says("ref.parent", "-s +child");
    p.call("run", "-s", "+child");
  }

  @Test
  void aStartInTheWrongCenturyIsRefusedBeforeAnythingIsBuilt() {
    TestProject p =
        events()
            .settings("start: 1024-01-01")
            .model("copy", "materialization: incremental\nfrom: source.events");
    p.fails(2, "run").says("200,000", "start");
  }
}
