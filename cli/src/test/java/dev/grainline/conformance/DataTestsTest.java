package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every kind of data test: what it holds back, what it lets through, and what it says. */
class DataTestsTest extends Conformance {
  private static final String DAILY = "materialization: incremental\nfrom: source.events\n";

  /** Three days; whatever is wrong is on the second. */
  private TestProject threeDays() {
    return project()
        .events(
            "1,2024-01-01 08:00:00,5,web",
            "2,2024-01-01 09:00:00,7,ios",
            "1,2024-01-02 08:00:00,-4,web",
            "1,2024-01-02 09:00:00,900,o'dd",
            "9,2024-01-02 10:00:00,,",
            "1,2024-01-03 08:00:00,6,web",
            "2,2024-01-03 09:00:00,6,ios")
        .model(
            "users",
            "sql: select * from (values (1, 'web'), (2, 'ios'), (null, null)) t (id, device)");
  }

  private static List<Object> days(TestProject project, String model) {
    return project.table(model, "distinct ds").stream().map(row -> row.get(0)).toList();
  }

  @Test
  void eachKindHoldsBackOnlyThePartitionThatBreaksIt() {
    TestProject project =
        threeDays()
            .write("macros/at_most.sql", "select * from {{this}} t where {{column}} > {{most}};\n")
            .model(
                "daily",
                DAILY
                    + """
                    grain: [user_id]
                    columns:
                      user_id:
                        tests: [unique, {relationships: {to: ref.users, field: id}}]
                      amount:
                        tests:
                          - not_null
                          - range: {min: 0, max: 100}
                          - mean: {min: 6, max: 6}
                          - null_rate: 25%
                          - {macro: at_most, args: {most: 100}}
                      device:
                        enum: [web, ios]
                        tests: [{pattern: '[a-z]{3}'}]
                      seen_at:
                        tests: [{range: {min: "{{ds}}", max: "2024-01-03T09:00:00"}}]
                    tests:
                      - unique: [user_id, ds]
                      - relationships: {columns: [user_id, device], to: ref.users, fields: [id, device]}
                      - row_count: {min: 2, max: 2}
                      - {expression: amount > 0 -- a comment, name: positive}
                      - sql: select sum(amount) as total from {{this}} t having sum(amount) <> 12
                    """);
    project
        .fails(1, "run")
        .says(
            "2024-01-02: 2 rows with a duplicate user_id",
            "1 duplicated value of user_id\n",
            "1 row whose user_id is not in ref.users (id)",
            "1 row where amount is null",
            "2 rows where amount is below 0 or above 100",
            "the mean of amount is above the maximum of 6",
            "amount is null in 1 of 3 rows (33.33%), above the maximum of 25%",
            "test at_most(amount) failed",
            "1 row where device is none of web, ios",
            "1 row where device does not match",
            "1 duplicated value of user_id, ds",
            "1 row whose user_id, device is not in ref.users",
            "3 rows, above the maximum of 2",
            "test positive failed",
            "test sql failed",
            "models/daily.yml:9:",
            "o'dd")
        .neverSays("range(seen_at)");
    assertThat(days(project, "daily")).containsExactly(jan(1), jan(3));
  }

  @Test
  void whereNarrowsEveryKindAndWarningsPublish() {
    TestProject project =
        threeDays()
            .model(
                "daily",
                DAILY
                    + """
                    columns:
                      user_id: {tests: [{unique: {}, where: amount < 100}]}
                      amount:
                        tests:
                          - {not_null: {}, where: device is not null}
                          - {mean: {max: 6}, where: "device = 'web'"}
                          - {range: {min: 0}, severity: warn}
                    tests:
                      - {row_count: {min: 1, max: 1}, where: "device = 'web'"}
                      - {sql: "select * from {{this}} t where amount > 100", where: "device = 'web'"}
                    """);
    project.call("run").says("warning", "1 row where amount is below 0");
    assertThat(days(project, "daily")).containsExactly(jan(1), jan(2), jan(3));
  }

  @Test
  void anEmptyPartitionIsJudgedAndANullGrainIsNamed() {
    TestProject project =
        project()
            .events("1,2024-01-01 08:00:00,5,web", ",2024-01-03 08:00:00,5,web")
            .model("daily", DAILY + "grain: [user_id]\ntests: [{row_count: {min: 1}}]");
    project
        .fails(1, "run")
        .says(
            "2024-01-02: 0 rows, below the minimum of 1",
            "2024-01-03: 1 row where user_id is null");
    assertThat(days(project, "daily")).containsExactly(jan(1));
  }

  @Test
  void volumeGivesTheSameVerdictsInOneRangeAsDayByDay() {
    int[] counts = {4, 4, 40, 5, 1, 3};
    List<String> rows = new ArrayList<>();
    for (int day = 1; day <= counts.length; day++) {
      rows.addAll(Collections.nCopies(counts[day - 1], "1," + jan(day) + " 08:00:00,1,web"));
    }
    String model = DAILY + "tests: [{volume: {max_change: 50%, trailing: 2}}]";
    TestProject project = project().events(rows.toArray(String[]::new)).model("ranged", model);
    project.fails(1, "run").says("40 rows, 900% above the average of 4.0", "1 row, 80% below");
    project.model("stepped", model);
    for (int day = 2; day <= counts.length; day++) {
      project.attempt("run", "-s", "stepped", "--date", jan(day));
    }
    assertThat(days(project, "ranged")).containsExactly(jan(1), jan(2), jan(4), jan(6));
    assertThat(days(project, "stepped")).isEqualTo(days(project, "ranged"));
  }

  @Test
  void maxDeletedStopsAHistoryAtATruncatedExtract() {
    List<String> rows = new ArrayList<>();
    int[] keys = {10, 9, 4};
    for (int day = 1; day <= keys.length; day++) {
      for (int key = 1; key <= keys[day - 1]; key++) {
        rows.add(key + "," + jan(day) + " 08:00:00,1,web");
      }
    }
    TestProject project =
        project()
            .events(rows.toArray(String[]::new))
            .model(
                "dim",
                """
                materialization: scd2
                from: source.events
                feed: full
                grain: [user_id]
                tests: [{max_deleted: 10%}, {row_count: {min: 10}}]
                """);
    for (int run = 0; run < 2; run++) {
      project.fails(1, "run").says("2024-01-03: 5 of 9 keys deleted").neverSays("row_count");
    }
    assertThat(project.table("dim", "count(*)", "is_current")).containsExactly(row(9));
  }

  @Test
  void quarantineSetsRowsAsideBeforeTheOtherTests() {
    TestProject project =
        threeDays()
            .model(
                "daily",
                DAILY
                    + """
                    grain: [user_id]
                    columns:
                      user_id: {tests: [{relationships: {to: ref.users, field: id}, severity: quarantine}]}
                      amount: {tests: [{range: {min: 0}, severity: quarantine}]}
                      device: {tests: [{not_null: {}, severity: quarantine}]}
                    """);
    project.call("run").says("daily__rejects");
    assertThat(project.table("daily", "amount", "ds = date '2024-01-02'"))
        .containsExactly(row(900));
    assertThat(
            project.rows(
                "select user_id, failed_tests from "
                    + project.schema()
                    + ".daily__rejects order by 1"))
        .containsExactly(
            row(1, "range(amount)"), row(9, "relationships(user_id), not_null(device)"));
  }

  @Test
  void valuesAreComparedAsTheColumnsType() {
    project()
        .model(
            "typed",
            """
            materialization: table
            sql: select '7' as code, 7 as n, date '2024-01-31' as d, cast('NaN' as double precision) as x
            columns:
              code: {enum: [7, 007]}
              n: {enum: ["7"], tests: [{pattern: '\\d'}]}
              d: {enum: ["2024-01-31"], tests: [{range: {min: 2024-01-31}}]}
              x: {tests: [{range: {min: 0}, severity: warn}]}
            """)
        .call("run")
        .says("test range(x) failed");
  }

  @Test
  void aTestThatCannotRunNamesItsPlace() {
    CommandResult result =
        threeDays()
            .model("a", DAILY + "tests:\n  - expression: amount > 0\n  - expression: amuont > 0")
            .model("b", DAILY + "tests: [{unique: [user_id, devise]}]")
            .attempt("run");
    assertThat(result.status()).isNotZero();
    result.says("models/a.yml:5:5", "amuont", "models/b.yml:3:10", "did you mean \"device\"");
  }

  @Test
  void aSourcesWrongRowHoldsBackOnlyWhatReadsItsTime() {
    TestProject project =
        threeDays()
            .source(
                "events",
                """
    path: data/events/*.csv
    time: seen_at
    columns: {seen_at: timestamp, amount: {type: int, tests: [not_null]}}
    """);
    project.model("staged", "from: source.events");
    project.model("daily", "materialization: incremental\nfrom: ref.staged");
    project.model("whole", "materialization: table\nfrom: source.events");
    project.fails(1, "run").says("not_null(amount)");
    assertThat(days(project, "daily")).containsExactly(jan(1), jan(3));
    project.fails(1, "show", "whole").says("has not been built");

    // A model with a time of its own could hold the wrong row in any partition.
    project.model(
        "shifted",
        "time: due\nsql: select amount, seen_at + interval '1' day as due from {{source.events}} e");
    project.model("due", "materialization: incremental\nfrom: ref.shifted").fails(1, "run");
    project.fails(1, "show", "due").says("has not been built");

    project.write("data/events/a.csv", project.read("data/events/a.csv").replace(",,", ",0,"));
    project.call("run");
    assertThat(days(project, "daily")).containsExactly(jan(1), jan(2), jan(3));
  }
}
