package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code bucket_by} and {@code broadcast} say how, and never change a row. */
class BucketsTest extends Conformance {
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";

  @Test
  void changingThemRebuildsNothing() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-01 11:00:00,7,web");
    p.model(
        "users", "materialization: table\ngrain: [user_id]\nsql: select 1 as user_id, 9 as age");
    String join = "join: {ref.users: {using: [user_id], columns: [age]%s}}\n";
    p.model("clean", COPY + join.formatted("")).call("run");

    p.model(
        "clean",
        COPY + join.formatted(", broadcast: true") + "bucket_by: {columns: [user_id], buckets: 4}");
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-02 10:00:00,9,ios");
    p.call("run");

    assertThat(p.lastRun("clean").partitions()).isEqualTo(1);
    assertThat(p.table("clean", "amount, age")).containsExactly(row(5, 9), row(7, null), row(9, 9));
  }

  @Test
  void aColumnThatTheModelLacksIsRefused() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model("clean", COPY + "bucket_by: {columns: [user], buckets: 4}");
    assertThat(p.attempt("run").says("bucket_by").status()).isNotZero();
  }
}
