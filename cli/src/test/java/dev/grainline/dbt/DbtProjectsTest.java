package dev.grainline.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.CommandResult;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import org.junit.jupiter.api.Test;

/** Working beside a dbt project, and importing one. */
class DbtProjectsTest extends Conformance {
  private static final String ORDERS =
      "FROM (VALUES (1, 'card', 100, TIMESTAMP '2023-12-31 09:00:00'), (2, 'cash', 250, TIMESTAMP '2024-01-02 09:00:00'), (3, 'card', 70, TIMESTAMP '2024-01-03 09:00:00')) AS t (id, method, cents, changed)";

  private static DbtFolder shop(TestProject p) {
    return new DbtFolder(p, "vars: {least: 80}")
        .source("orders", ORDERS, "{config: {event_time: changed}}")
        .model(
            "stg",
            "select * from {{ source('raw', 'orders') }}",
            "select * from @raw.orders",
            "{description: Staged., columns: {cents: {description: 'Before tax.'}}}");
  }

  private static CommandResult imported(TestProject p, DbtFolder shop) {
    p.at("2024-01-03T12:00:00Z").delete("grainline.yml");
    CommandResult report = p.call("import", "dbt", shop.path());
    p.call("run");
    return report;
  }

  @Test
  void aViewOfDbtIsASource() {
    TestProject p = project();
    shop(p);
    p.write(
        "shop/target/catalog.json",
        "{\"nodes\": {\"model.shop.stg\": {\"columns\": {\"cents\": {\"name\": \"cents\", \"type\": \"INTEGER\", \"index\": 1}}}}}");
    p.write(
        "grainline.yml",
        "name: beside\nstart: 2024-01-01\ndbt: {project: shop}\ntargets: {local: {type: duckdb, path: shop/shop.duckdb, schema: kinds}}");
    p.source("orders", "dbt: stg\ntime: changed");
    p.model(
        "spend",
        "materialization: cumulative\nfrom: source.orders\ngrain: [method]\ncolumns: {total: {agg: sum, of: cents}}");
    p.call("run");
    assertThat(p.table("spend", "method, total", "ds = date '2024-01-03'"))
        .containsExactly(row("card", 70), row("cash", 250));
    p.call("compile");
    assertThat(p.read(".grainline/manifest.json"))
        .contains("Staged.", "Before tax.", "\"dbt ancestors\":\"raw.orders\"");
    p.source("orders", "dbt: stgg");
    p.fails(2, "compile").says("sources/orders.yml:1", "stgg");
  }

  @Test
  void whatHasAnEquivalentStaysAliveAndTheRestIsFrozen() {
    TestProject p = project();
    DbtFolder shop =
        shop(p)
            .macro("whole", "{% macro whole(c, by=100) %}{{ c }} // {{ by }}{% endmacro %}")
            .model(
                "mixed",
                """
            {% set ways = ['card', 'cash'] %}
            select id, {{ whole('cents') }} as units, -- the author's
            {% for w in ways %} method = '{{ w }}' as by_{{ w }},{% endfor %}
            {{ asked(ref('stg')) }} as most, '{{ run_started_at.date() }}' as made
            from {{ ref('stg') }} {% if var('least') %}where cents >= {{ var('least') }}{% endif %}""",
                "select id, cents // 100 as units, -- the author's\n method = 'card' as by_card, method = 'cash' as by_cash,\n(select max(id) from @main.stg) as most, '2024-01-03' as made from @main.stg where cents >= 80",
                "{}")
            .node(
                "model",
                "latest",
                "select * from {{ ref('stg') }} {% if is_incremental() %}where id > (select max(id) from {{ this }}){% endif %}",
                "select * from @main.stg where id > (select max(id) from @main.latest)",
                "{config: {materialized: incremental}}")
            .node("model", "scored", "def model(dbt, session): pass", "", "{language: python}")
            .execute("CREATE TABLE latest AS FROM stg; CREATE TABLE scored AS SELECT 1 AS a")
            .node(
                "test",
                "few",
                "{{ test_not_null(**_dbt_generic_test_kwargs) }}",
                "select 1 from @main.latest",
                "{attached_node: 'model.shop.latest', test_metadata: {name: not_null, kwargs: {column_name: method}}, config: {error_if: '>= 2'}}");
    imported(p, shop)
        .says(
            "models/mixed.sql:4",
            "fixes a date",
            "Python",
            "snowflake",
            "PROD_PASSWORD",
            "was incremental");
    assertThat(p.read("models/mixed.sql"))
        .contains(
            "{{> whole c=cents by=100}}",
            "-- the author's",
            "{{#var.ways}}",
            "{{! frozen: asked(ref('stg')) }}",
            "(select max(id) from {{ref.stg}})");
    assertThat(p.read("grainline.yml"))
        .contains("${DB_HOST}", "${PROD_PASSWORD}")
        .doesNotContain("written-out");
    p.call("diff", "--dbt").says("3 of 3");

    p.call("run", "--var", "least=0");
    p.fails(1, "diff", "--dbt").says("mixed", "added: 1 row");
    shop.execute("UPDATE raw.orders SET method = NULL WHERE id = 1");
    p.call("run").says("not_null(method)");
    shop.execute("UPDATE raw.orders SET method = NULL");
    p.fails(1, "run").says("not_null(method)");
  }

  @Test
  void snapshotsAndBatchesGoOnAndCanTakeTheirNamesAndGiveThemBack() {
    TestProject p = project();
    DbtFolder shop =
        shop(p)
            .node(
                "model",
                "daily",
                "select changed::date as day, sum(cents) as cents from {{ source('raw', 'orders') }} group by 1",
                "select changed::date as day, sum(cents) as cents from @raw.orders group by 1",
                "{config: {materialized: incremental, incremental_strategy: microbatch, event_time: day, batch_size: day, begin: '2024-01-01T00:00:00'}}")
            .node(
                "snapshot",
                "past",
                "select * from {{ source('raw', 'orders') }}",
                "select * from @raw.orders",
                "{config: {strategy: timestamp, unique_key: id, updated_at: changed}}")
            .execute(
                """
            CREATE TABLE daily AS SELECT changed::date AS day, sum(cents) AS cents FROM raw.orders WHERE id > 1 GROUP BY 1;
            CREATE TABLE past AS SELECT * EXCLUDE (ended), md5(id || '|' || changed) AS dbt_scd_id, changed AS dbt_updated_at, changed AS dbt_valid_from, ended AS dbt_valid_to
            FROM (SELECT *, NULL AS ended FROM raw.orders UNION ALL SELECT 1, 'gift', 100, TIMESTAMP '2023-01-01 08:00:00', TIMESTAMP '2023-12-31 09:00:00')""");
    imported(p, shop);
    p.call("diff", "--dbt").says("3 of 3");

    shop.execute(
        "UPDATE raw.orders SET cents = 5, changed = '2024-01-03 11:00:00' WHERE id = 1; ALTER TABLE past RENAME TO past_in_dbt");
    p.write("sources/dbt/past_in_dbt.yml", "table: main.past_in_dbt");
    String beside = p.read("grainline.yml");
    p.write("grainline.yml", beside.replace(", schema_prefix: grainline_}", "}"));
    p.call("run");
    assertThat(p.rows("select cents from main.daily order by day"))
        .containsExactly(row(250), row(75));
    assertThat(
            p.rows(
                "select method, cents, dbt_valid_to::date from main.past where id = 1 order by dbt_valid_from"))
        .containsExactly(
            row("gift", 100, "2023-12-31"), row("card", 100, jan(3)), row("card", 5, null));

    p.write("grainline.yml", beside);
    p.call("run");
    assertThat(p.table("past", "count(*)")).containsExactly(row(5));
    assertThat(
            p.rows("select table_name from information_schema.tables where table_schema = 'main'"))
        .containsExactly(row("past_in_dbt"));
  }

  @Test
  void zeroAndNoneTakeJinjasBranchesOnALaterDay() {
    TestProject p = project();
    DbtFolder shop =
        shop(p)
            .macro(
                "cut",
                "{% macro cut(c, by=0) %}{{ c }}{% if by %} * {{ by }}{% endif %}{% endmacro %}")
            .macro("tag", "{% macro tag(t) %}'{% if t is none %}none{% endif %}'{% endmacro %}")
            .model(
                "later",
                "select {% if var('least') %}1 as a, '' as b{% else %}{{ cut('7') }} as a, {{ tag('') }} as b{% endif %}",
                "select 1 as a, '' as b",
                "{}");
    imported(p, shop);
    p.call("run", "--var", "least=0");
    assertThat(p.rows("select a, b from grainline_main.later")).containsExactly(row(7, ""));
  }

  @Test
  void whatDbtReadFromTheEnvironmentIsNotWritten() {
    TestProject p = project();
    DbtFolder shop =
        shop(p)
            .model(
                "hashed",
                "select md5('{{ env_var('SALT') | trim }}') as h {% if target.name.startswith('d') %}limit 1{% endif %}",
                "select md5('pepper') as h limit 1",
                "{}");
    p.delete("grainline.yml").fails(2, "import", "dbt", shop.path()).says("hashed.sql:1", "SALT");
    p.env("SALT", "pepper");
    p.call("import", "dbt", shop.path()).says("may be secret", "for one target");
    assertThat(p.read("models/hashed.sql") + p.read("grainline.yml")).doesNotContain("pepper");
    p.call("run");
    p.call("diff", "--dbt").says("2 of 2");
    shop.execute("DROP VIEW hashed; DROP VIEW stg");
    p.fails(1, "diff", "--dbt").says("nothing to compare");
  }

  @Test
  void relationsThatDbtSpeltOtherwiseAreRestoredOrNamed() {
    TestProject p = project();
    String all = "select * from {{ ref('stg') }}";
    DbtFolder shop =
        shop(p)
            .source("far", "SELECT 1 AS a", "{database: other}")
            .execute("CREATE SCHEMA prod; CREATE TABLE prod.stg AS FROM stg")
            .model("deferred", all, "select * from @prod.stg", "{}")
            .model(
                "hollow", all, "select * from (select * from @main.stg where false limit 0)", "{}");
    p.delete("grainline.yml").fails(2, "import", "dbt", shop.path()).says("hollow.sql", "--empty");
    shop.node("model", "hollow", all, "select * from @main.stg", "{}")
        .node(
            "model",
            "short",
            all,
            "select * from main.stg",
            "{depends_on: {nodes: ['model.shop.stg']}}");
    p.call("import", "dbt", shop.path()).says("deferred.sql:1: warning", "does not attach");
    assertThat(p.read("models/short.sql")).isEqualTo("select * from {{ref.stg}}\n");
    assertThat(p.read("sources/raw/far.yml")).contains("other.raw.far");
  }

  @Test
  void aManifestThatIsMissingOrOutOfDateNamesTheCommandToRun() {
    TestProject p = project();
    DbtFolder shop = shop(p);
    p.delete("grainline.yml").write("shop/models/stg.sql", "select 2");
    p.fails(2, "import", "dbt", shop.path()).says("models/stg.sql", "dbt compile");
    shop.macro("one", "{% macro one() %}1{% endmacro %}")
        .node("snapshot", "past", "select 1", "select 1", "{}");
    p.write("shop/macros/one.sql", "{% macro one() %}2{% endmacro %}")
        .write("shop/snapshots/past.sql", "select 2")
        .write("shop/tests/more.sql", "select 2")
        .fails(2, "import", "dbt", shop.path())
        .says("one.sql has changed", "past.sql has changed", "more.sql is new");
    p.delete("shop/target/manifest.json")
        .fails(2, "import", "dbt", shop.path())
        .says("manifest.json", "dbt compile");
    p.write("dbt_project.yml", "name: other");
    p.fails(2, "run").says("grainline import dbt");
    p.fails(2, "init").says("grainline import dbt");
    assertThat(p.directory().resolve("models")).doesNotExist();
  }

  @Test
  void configThatDoesNotComeOverIsReported() {
    TestProject p = project();
    DbtFolder shop =
        shop(p)
            .model(
                "wide",
                "{{ config(materialized='table' if target.name == 'prod' else 'view', cluster_by='id', tags=['a']) }}select id from {{ ref('stg') }}",
                "select id from @main.stg",
                """
      {config: {materialized: view, cluster_by: id, database: other, schema: null, alias: wide},
       unrendered_config: {materialized: view, cluster_by: id, database: other, partition_by: null, alias: "{{ 'w' if target.name == 'ci' else 'wide' }}"}}""");
    shop.model(
            "guarded",
            "{% if target.name == 'prod' %}{{ config(schema='fin') }}{% endif %}select 1 as a",
            "select 1 as a",
            "{}")
        .node(
            "test",
            "some",
            "select 1 from {{ ref('stg') }} where false",
            "select 1 from @main.stg where false",
            "{config: {enabled: true}, unrendered_config: {enabled: \"{{ target.name != 'prod' }}\"}}");
    p.call("import", "dbt", shop.path(), "-p", "made")
        .says(
            "the config of the model guarded comes after Jinja that names the target",
            "the config enabled of the test some depends on the target",
            "models/wide.sql: the config cluster_by, database of the model wide",
            "the config alias, materialized of the model wide depends on the target")
        .neverSays("partition_by", "tags");
  }
}
