package dev.grainline.catalog;

import static dev.grainline.catalog.Browser.use;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What goes wrong in the example project shows on its site. It runs with {@code -Pbrowser}, on
 * DuckDB and on PostgreSQL.
 */
class TroubleInBrowser extends Conformance {
  private static final String BOOKINGS = "data/bookings/2024-03.csv";
  private static final String ATTENTION =
      """
    say(texts('article h2')[0]);
    for (const row of all('.attention tbody tr')) say([...row.cells].map((cell) => cell.textContent).join('|'));
    """;

  private TestProject example() throws IOException {
    TestProject p = project();
    Path example = Path.of("..", "example-project");
    try (Stream<Path> tree = Files.walk(example)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        String path = example.relativize(file).toString();
        if (!path.startsWith(".") && !path.equals("grainline.yml")) {
          p.write(path, Files.readAllBytes(file));
        }
      }
    }
    return p.settings(
        Files.readString(example.resolve("grainline.yml"))
            .replaceAll("(?m)^(default_target|targets):.*\\R(?:[ #].*\\R)*", ""));
  }

  @Test
  void aFailedImportComesFirstWithItsReasonAndItsReaders() throws Exception {
    TestProject p = example();
    p.call("run");
    p.write(BOOKINGS, p.read(BOOKINGS).replaceFirst(",3,595", ",three,595"));
    p.fails(1, "run");
    p.call("docs");
    List<String> said = use(p, ATTENTION);
    assertThat(said.get(0)).isEqualTo("Needs attention");
    assertThat(said.get(1))
        .startsWith("bookings|failed|")
        .contains(BOOKINGS + ":3", "nights", "is not a number")
        .doesNotContain("three");
    assertThat(said.subList(2, said.size()))
        .allMatch(row -> row.contains("|held back|") && row.contains(BOOKINGS))
        .anyMatch(row -> row.startsWith("confirmed_bookings|"))
        .anyMatch(row -> row.startsWith("monthly_active_hosts|"));
    assertThat(
            use(
                p,
                """
    const why = all('.attention td:last-child')[0].getBoundingClientRect();
    say(why.width > 200 && why.right <= innerWidth && why.top < innerHeight);
    say(all('nav')[0].offsetHeight, document.documentElement.scrollHeight > innerHeight);
    const svg = all('.graph svg')[0];
    const touches = [new Touch({identifier: 1, target: svg})];
    const touch = (type) => svg.dispatchEvent(new TouchEvent(type, {touches, changedTouches: touches, cancelable: true}));
    say(touch('touchstart') && touch('touchmove'));
    all('.browse')[0].click();
    say(all('nav')[0].offsetHeight > 0);
    """,
                "--window-size=500,800",
                "--touch-events=enabled"))
        .as("on a phone")
        .containsExactly("true", "0", "true", "true", "true");
  }

  @Test
  void whatWaitsForAFailedModelThroughATestIsShown() throws Exception {
    TestProject p = example();
    String path = "models/dimensions/listing_history.yml";
    p.write(path, p.read(path) + "where: no_such_function(listing_id)\n");
    p.fails(1, "run");
    p.call("docs");
    assertThat(
            use(
                p,
                """
    await go('#/node/ref.listing_history');
    say(texts('.reason')[0], texts('.tested .chip'));
    await go('#/node/ref.confirmed_bookings');
    say(texts('.title .badge')[1], texts('.attention p')[0]);
    """))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("no_such_function"),
            tested -> assertThat(tested).contains("confirmed_bookings"),
            state -> assertThat(state).isEqualTo("held back"),
            why ->
                assertThat(why).contains("From 2024-01-01", "listing_history", "no_such_function"));
  }

  @Test
  void aWarningStaysOnTheFirstPage() throws Exception {
    TestProject p =
        project()
            .events("1,2024-01-01 10:00:00,70,ios")
            .model(
                "small",
                "materialization: incremental\nfrom: source.events\ncolumns: {amount: {tests: [{range: {max: 10}, severity: warn}]}}");
    p.call("run");
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-02 10:00:00,7,ios")
        .call("run");
    p.call("docs");
    assertThat(use(p, ATTENTION + "say(texts('.figures div').at(-1));"))
        .satisfiesExactly(
            title -> assertThat(title).isEqualTo("Needs attention"),
            row -> assertThat(row).startsWith("small|warned|").contains(jan(1)),
            tests -> assertThat(tests).startsWith("0of 1"));
  }

  @Test
  void aColumnShowsAllThatDependsOnItAndSearchFindsIt() throws Exception {
    TestProject p = example();
    p.call("docs");
    assertThat(
            use(
                p,
                """
    await go('#/node/source.listings/op');
    say(texts('.box text:not(.under)').includes('its rows'), texts('.name[aria-current]'));
    const dependents = texts('.dependents td:first-child');
    say(dependents.includes('listing_history'), dependents.includes('monthly_active_hosts'), texts('.dependents td:last-child')[0].includes('deleted by it'));
    await go('#/node/source.listings/gone');
    say(texts('.gone')[0].split('.')[0]);
    await go('#/node/ref.confirmed_bookings');
    say(texts('.facts code')[0], texts('.mark.guess').includes('unknown'));
    const depth = all('select')[1];
    depth.value = '1';
    depth.dispatchEvent(new Event('change'));
    say(texts('.card .muted').some((text) => text.includes('more lie beyond 1 step')));
    say(find('hosts per city per month')[0], find('revenue per day')[0], find('bookings.amount')[0], find('reveneu')[0]);
    """))
        .containsExactly(
            "true",
            "op",
            "true",
            "true",
            "true",
            "listings has no column \"gone\"",
            "booking_id, ds",
            "true",
            "true",
            "ref.monthly_hosts_by_city",
            "ref.daily_revenue",
            "source.bookings/amount",
            "ref.daily_revenue");
  }
}
