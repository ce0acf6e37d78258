package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.erase.Eraser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** After an erasure, subscribers lack the entity, and nothing more of it is sent. */
class ExportedErasureTest extends Conformance {
  private static final String HEADER = "who,seen_at,amount,note";
  private static final String[] MODELS = {"people", "notes", "totals"};

  @Test
  void deletionsHoldTheKeyAloneAndTheBacklogLosesTheEntity() {
    TestProject p = project();
    Outlet steady = Outlet.folder(p, "steady");
    Outlet flaky = Outlet.folder(p, "flaky");
    Outlet never = Outlet.folder(p, "never");
    never.down();
    shop(p, "exports: [{path: steady}, {path: flaky}, {path: never}]").fails(1, "run");
    flaky.down();
    secondDay(p).fails(1, "run");
    steady.subscriber().catchUp();
    flaky.subscriber().catchUp();

    p.fails(1, "erase", "--entity", "user", "--key", "zoe")
        .says("the files in steady", "these have rows with the key: steady/0");
    flaky.up();
    never.up();
    p.call("run");
    for (Outlet place : List.of(steady, flaky, never)) {
      List<Subscriber.Body> bodies = place.subscriber().expectingErasures().holds(p, MODELS);
      assertThat(bodies.toString().replace("\"key\":{\"who\":\"zoe\"}", ""))
          .doesNotContain("secret", "zoe", ":900");
    }
    assertThat(Subscriber.files(p.directory().resolve("never")).toString()).doesNotContain("zoe");

    p.csv("visits/3.csv", HEADER, "ann,2024-01-03 09:00:00,4,again").call("run");
    assertThat(steady.subscriber().events()).contains("people u {who:ann}");
  }

  /** {@code -Dgrainline.stride=1} kills it at every statement. */
  @Test
  void aKilledErasureLeaksNothingOnceItIsRepeated() {
    assume(Capability.EMBEDDED);
    int stride = Integer.getInteger("grainline.stride", 1000);
    boolean isKilled = true;
    for (int killAt = 40 % stride; isKilled && killAt < 1000; killAt += stride) {
      TestProject p = project();
      Outlet out = Outlet.folder(p, "out");
      try (Driver driver = new Driver(shop(p, out.key()), Faults.Mode.UNGUARDED)) {
        driver.catchUp();
        out.down();
        secondDay(p);
        driver.run(Driver::everything, Driver.NEVER);
        out.subscriber().expectingErasures().catchUp();
        out.up();
        isKilled = !erase(driver, killAt);
        String sent = out.subscriber().catchUp().toString();
        if (killAt % 2 == 1) {
          driver.catchUp();
          holds(driver, out.subscriber());
        }
        erase(driver, Driver.NEVER);
        assertThat(sent + out.subscriber().catchUp()).as("at %s", killAt).doesNotContain("secret");
        holds(driver, out.subscriber());
      }
      removeProjects();
    }
  }

  @Test
  void aDisabledModelKeepsNothingAndStartsAnew() {
    TestProject p = project();
    Outlet out = Outlet.folder(p, "out");
    shop(p, out.key()).call("run");
    String people = p.read("models/people.yml");
    p.model("people", people + "enabled: false");
    p.call("erase", "--entity", "user", "--key", "zoe").says("out, to which people was exported");
    assertThat(p.tablesIn(p.schema() + "_grainline")).doesNotContain("exported_model_people");
    p.model("people", people).call("run");
    out.subscriber().expectingErasures().holds(p, MODELS);
  }

  private static boolean erase(Driver driver, int killAt) {
    return driver.finishes(
        killAt,
        (warehouse, listener) ->
            new Eraser(warehouse, "user")
                .erase(
                    Eraser.keys(warehouse.project(), "user", List.of("zoe"), Map.of()),
                    false,
                    listener));
  }

  private static void holds(Driver driver, Subscriber subscriber) {
    subscriber.catchUp();
    driver
        .json(name -> true)
        .forEach((name, rows) -> assertThat(subscriber.rows(name)).isEqualTo(rows));
  }

  /** One model's rows are the entity's own, one's name it, and one's only add it up. */
  private static TestProject shop(TestProject p, String exports) {
    return p.source(
            "visits",
            "path: data/visits/*.csv\ntime: seen_at\ncolumns: {who: {type: varchar, entity: user}, seen_at: timestamp, amount: int}")
        .csv(
            "visits/1.csv",
            HEADER,
            "ann,2024-01-01 09:00:00,1,plain",
            "zoe,2024-01-01 10:00:00,9000,secret one")
        .model(
            "people",
            "materialization: scd1\nfrom: source.visits\ngrain: [who]\nfeed: changes\n" + exports)
        .model(
            "notes",
            "materialization: rollup\npartition: none\nfrom: source.visits\ngrain: []\ncolumns: {everyone: {agg: set, of: who}, top: {agg: max, of: who}}\n"
                + exports)
        .model(
            "totals",
            "materialization: rollup\nfrom: source.visits\ngrain: []\ncolumns: {spend: {agg: sum, of: amount}, note: {agg: max, of: note}}\n"
                + exports);
  }

  private static TestProject secondDay(TestProject p) {
    return p.csv(
        "visits/2.csv",
        HEADER,
        "ann,2024-01-02 09:00:00,2,other",
        "zoe,2024-01-02 10:00:00,9001,secret two");
  }
}
