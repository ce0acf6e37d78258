package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code unit_tests}: models built on given rows, before any run. */
class UnitTestsTest extends Conformance {
  private static final String ACTIVITY =
      """
      materialization: cumulative
      from: ref.clean
      grain: [user_id]
      columns:
        total: {agg: sum, of: amount}
        mean: {agg: avg, of: amount}
        days: {agg: dates}
        last_device: {agg: last, of: device}
      """;

  private TestProject events() {
    return project()
        .events("7,2024-01-01 10:00:00,500,ios")
        .model(
            "clean",
            """
            materialization: incremental
            from: source.events
            columns: {amount: {tests: [{range: {min: 0}, severity: quarantine}]}}
            """);
  }

  @Test
  void buildsOverSeveralPartitionsOnTheGivenRowsAloneAndShowsTheDifference() {
    String unit =
        """
        unit_tests:
          - name: carries_idle_users
            given:
              source.events:
                - {user_id: 1, seen_at: 2024-01-01 10:00:00, amount: 4}
                - {user_id: 1, seen_at: 2024-01-02 10:00:00, amount: 3}
                - {user_id: 1, seen_at: 2024-01-02 11:00:00, amount: 3}
                - {user_id: 1, seen_at: 2024-01-02 12:00:00, amount: -9}
                - {user_id: 2, seen_at: 2024-01-04 10:00:00, amount: 1}
            date: 2024-01-03
            expect:
              - {user_id: 1, total: %s, mean: 3.33333333333, days: [2024-01-02, 2024-01-01], last_device: null}
        """;
    TestProject p = events().model("activity", ACTIVITY + unit.formatted(10));
    p.call("test").says("1 passed");
    p.fails(1, "show", "activity").says("has not been built");

    p.model("activity", ACTIVITY + unit.formatted(11));
    p.fails(1, "test")
        .says("models/activity.yml:10", "carries_idle_users", "- 1        11", "+ 1        10");
  }

  @Test
  void modelsCanBeGivenAndTypesAreInferred() {
    TestProject p = project().source("raw", "table: nowhere.raw\ntime: sold_at");
    p.model("sales", "materialization: incremental\nfrom: source.raw");
    p.model("shops", "materialization: scd2\nfrom: source.raw\nfeed: full\ngrain: [shop]");
    p.model(
        "priced",
        """
        materialization: incremental
        from: ref.sales
        join: {ref.shops: {using: [shop], columns: [rate]}}
        select: {shop: shop, gross: price * rate, is_big: is_big}
        unit_tests:
          - name: takes_the_rate_of_the_day
            given:
              ref.sales:
                - {shop: '007', sold_at: 2024-01-02 10:00:00, price: 10, is_big: true}
                - {shop: '007', sold_at: 2024-01-01 10:00:00, price: 99}
              ref.shops:
                - {shop: '007', rate: 1.25, valid_to: 2024-01-02}
                - {shop: '007', rate: 1.5, valid_from: 2024-01-02}
            date: 2024-01-02
            expect: [{shop: '007', gross: 15, is_big: true}]
          - {name: nothing_from_nothing, date: 2024-01-01, expect: [{shop: x}],
             given: {ref.sales: [{shop: x, price: 1, is_big: false}], ref.shops: [{shop: y, rate: 1}]}}
        """);
    p.call("test", "-s", "priced").says("2 passed");
  }

  @Test
  void comparesTheWholeOfAHistoryAndAUnitTestIsNoPartOfTheDefinition() {
    String model = "materialization: scd2\nfrom: source.events\nfeed: changes\ngrain: [user_id]\n";
    TestProject p = events().delete("models/clean.yml").model("devices", model);
    p.call("run");
    p.model(
        "devices",
        model
            + """
            unit_tests:
              - name: versions
                given:
                  source.events:
                    - {user_id: 1, seen_at: 2024-01-01 10:00:00, device: ios}
                    - {user_id: 1, seen_at: 2024-01-02 10:00:00, device: web}
                date: 2024-01-02
                expect: [{device: web, is_current: true}, {device: ios, is_current: false}]
              - {name: misnamed, given: {source.events: []}, date: 2024-01-01, expect: [{devise: a}]}
            """);
    p.fails(1, "test").says("FAILED   devices: misnamed", "did you mean \"device\"", "1 failed");
    p.call("run");
    assertThat(p.lastRun("devices").partitions()).isZero();
  }

  @Test
  void mistakesAreReportedAtLoad() {
    events()
        .model(
            "activity",
            ACTIVITY
                + """
                unit_tests:
                  - {name: a, given: {source.event: []}, expect: []}
                  - {name: a, given: {source.events: [{user_id: 1.5}]}, date: 2023-01-01, expect: []}
                """)
        .fails(2, "compile")
        .says("did you mean \"source.events\"", "needs a date", "two unit tests named")
        .says("the value of user_id", "has no seen_at", "no partition at this date");
  }
}
