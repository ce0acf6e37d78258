package dev.grainline.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import org.junit.jupiter.api.Test;

/** What people expect who come from dbt. */
class HabitsTest extends Conformance {
  @Test
  void varsComeFromTheProjectTheTargetTheModelAndTheCommand() {
    TestProject p = project();
    p.write(
        "grainline.yml",
        """
        name: plain
        default_target: dev
        vars: {a: 1, b: 1, c: 1, raw: "${HOME}", region: {env: REGION, default: eu}, must: {env: MUST}, map: {env: prod}}
        targets:
          dev: {type: duckdb}
          prod: {type: duckdb, schema: live, vars: {b: 2, c: 2, raw: "${NOWHERE}"}}
        """);
    p.model(
        "m",
        "vars: {c: 3}\nsql: select {{var.a}} a, {{var.b}} b, {{var.c}} c, {{var.raw}} r, {{var.region}} g, {{target.name}} t, {{var.map.env}} e");
    p.model("live", "enabled: \"{{target.name.is.prod}}\"\nsql: select 1 as a");
    p.call("build");
    assertThat(p.table("m", "*")).containsExactly(row(1, 1, 3, "${HOME}", "eu", "dev", "prod"));
    assertThat(p.call("ls", "-s", "config.materialized:view").out().strip()).isEqualTo("m");
    p.env("REGION", "us");
    p.call("run", "-t", "prod", "--var", "a=9");
    assertThat(
            p.call(
                    "sql",
                    "-t",
                    "prod",
                    "--format",
                    "csv",
                    "select m.* from {{ref.m}}, {{ref.live}}")
                .out())
        .contains("9,2,3,${NOWHERE},us,prod");
    p.fails(2, "sql", "select {{var.must}}").says("environment variable MUST");
  }

  @Test
  void aListPrintsAsWrittenAndLoopsWhereItsItemsAreUsed() {
    TestProject p = project();
    p.write("macros/guarded.sql", "{{#x}}len({{x}}){{/x}}");
    p.write("macros/added.sql", "{{#terms}}({{.}}){{^last}} + {{/last}}{{/terms}}");
    p.write("macros/passed.sql", "{{> added terms={{all}}}}");
    assertThat(
            p.rows(
                "select {{> guarded x=[1, 2, 3]}} a, {{> passed all=[1, greatest(2, 3), length('a,]')]}} b"))
        .containsExactly(row(3, 7));
  }

  @Test
  void hooksRunInOrderAndAFailedStartBuildsNothing() {
    TestProject p = project();
    String settings = "name: plain\non_run_end: [insert into said select 4]\non_run_start: ";
    p.write("grainline.yml", settings + "[create table if not exists said as select 1 as n]");
    p.write(
        "models/marts/m.yml",
        "materialization: table\nsql: select 1 as a\nbefore_build: [insert into said select 2]\nafter_publish: [insert into said select 3]");
    p.write("models/script.py", "print(1)");
    p.call("run", "-s", "marts.*").says("models/script.py", "Python");
    p.call("run");
    p.call("run", "--full-refresh");
    assertThat(p.value("select string_agg(n, '' order by rowid) from said")).isEqualTo("12344234");

    p.write("grainline.yml", settings + "[select nothing]");
    p.fails(1, "run", "--full-refresh").says("grainline.yml:3", "on_run_start");
    assertThat(p.rows("select count(*) from said")).containsExactly(row(8));
  }

  @Test
  void startIsNeededOnlyWhereSomethingIsTimed() {
    TestProject p = project();
    p.write("grainline.yml", "name: plain");
    p.csv("rates.csv", "id,rate,day", "1,0.25,2024-01-01");
    String source = "path: data/rates.csv\ncolumns: {id: smallint, rate: numeric, day: date}";
    p.source("rates", source);
    p.call("run");
    assertThat(p.rows("select id, rate from {{source.rates}}")).containsExactly(row(1, 0.25));
    p.source("rates", source + "\ntime: day");
    p.fails(2, "run").says("start", "source.rates");
  }
}
