package dev.grainline.catalog;

import static dev.grainline.catalog.Browser.dom;
import static dev.grainline.catalog.Browser.use;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import org.junit.jupiter.api.Test;

/** Uses the site in headless Chromium. It runs with {@code -Pbrowser}. */
class SiteInBrowser extends Conformance {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)>";

  @Test
  void showsAModelAndFindsItsColumns() throws Exception {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-03 10:00:00,5,ios");
    p.model(
        "activity",
        """
        materialization: cumulative
        from: source.events
        grain: [user_id]
        description: %1$s
        owner: %1$s
        columns: {spend: {agg: sum, of: amount, description: "%1$s"}}
        """
            .formatted(MARKUP));
    p.call("run");
    p.call("docs");

    assertThat(dom(p, p.directory().resolve(".grainline/site/index.html")))
        .as("the page as written, under its own policy")
        .contains("<h1>test</h1>");
    assertThat(
            use(
                p,
                """
                await go('#/node/ref.activity');
                say(all('.description')[0].textContent, all('img').length);
                say(all('.days .done').length, all('.chart rect').length);
                all('input')[0].value = 'SPEND';
                all('input')[0].dispatchEvent(new Event('input'));
                await go(all('nav a')[0].hash);
                say(all('.box text:not(.under)').map((text) => text.textContent).join());
                const before = getComputedStyle(document.body).backgroundColor;
                all('.theme')[0].click();
                say(before !== getComputedStyle(document.body).backgroundColor);
                """))
        .containsExactly(MARKUP, "0", "3", "3", "amount,spend", "true");
  }

  @Test
  void laysOutTwoThousandModels() throws Exception {
    TestProject p = project().write("models/m0.sql", "SELECT 1 AS id");
    for (int i = 1; i < 2000; i++) {
      p.write(
          "models/f" + i % 20 + "/m" + i + ".sql",
          "SELECT a.id FROM {{ref.m%d}} a, {{ref.m%d}} b".formatted(i / 2, i / 3));
    }
    p.call("docs");
    assertThat(
            use(
                p,
                """
                say(all('.box').length, all('.edge.back').length > 0);
                await go(all('.box').find((box) => box.__data__.item.name === 'f7').getAttribute('href'));
                say(all('.card .muted')[0].textContent.split(',')[0]);
                await go('#/lineage/all');
                const spots = all('.box').map((box) => box.__data__);
                const overlaps = (a) =>
                  spots.some((b) => a !== b && Math.abs(a.x - b.x) < 204 && Math.abs(a.y - b.y) < 44);
                say(spots.length, all('.edge').length, spots.some(overlaps));
                say(all('.edge').every(({__data__: edge}) => edge.from.x < edge.to.x));
                await go('#/node/ref.m0');
                say(all('.box').length <= 40, all('td .chip').length);
                """))
        .containsExactly(
            "21",
            "true",
            "100 in folder:models/f7",
            "2000",
            "3996",
            "false",
            "true",
            "true",
            "1999");
  }

  /** A lane for each of these edges in each layer that it skips would be 180,000 lanes. */
  @Test
  void laysOutAChainWhoseModelsAllReadItsFirst() throws Exception {
    TestProject p = project().write("models/m0.sql", "SELECT 1 AS id");
    for (int i = 1; i < 600; i++) {
      p.write(
          "models/m" + i + ".sql", "SELECT a.id FROM {{ref.m%d}} a, {{ref.m0}} b".formatted(i - 1));
    }
    p.call("docs");
    assertThat(
            use(
                p,
                """
                await go('#/lineage/all');
                const edges = all('.edge').map((edge) => edge.__data__);
                say(edges.length, edges.every((edge) => edge.from.x < edge.to.x));
                const lanes = edges.flatMap((edge) => edge.through.slice(1, -1));
                say(lanes.length > 0 && lanes.length <= 600);
                """))
        .containsExactly("1197", "true", "true");
  }

  @Test
  void keepsALargeFolderReadableAndLongNamesApart() throws Exception {
    TestProject p = project().write("models/base.sql", "SELECT 1 AS id");
    for (int i = 0; i < 600; i++) {
      p.write(
          "models/"
              + (i < 40
                  ? "stg_" + i
                  : "mart_customer_lifetime_value_" + i + "_by_acquisition_channel_and_region")
              + ".sql",
          "SELECT id FROM {{ref.base}} b");
    }
    p.call("docs");
    assertThat(
            use(
                p,
                """
    say(all('.box').length, Math.max(...all('nav details').map((part) => part.querySelectorAll('a').length)));
    say(texts('nav summary').some((text) => text.endsWith('models/stg_*')));
    await go(all('.box').find((box) => box.__data__.item.name.startsWith('mart')).getAttribute('href'));
    const names = all('.box text:not(.under)');
    say(new Set(texts('.box text:not(.under)')).size, all('.far').length);
    say(names.every((name) => name.getBBox().width + 25 <= name.parentNode.querySelector('rect').getBBox().width));
    """))
        .containsExactly("14", "50", "true", "51", "0", "true");
  }

  @Test
  void worksByKeyboard() throws Exception {
    TestProject p = project().write("models/m0.sql", "SELECT 1 AS id");
    for (int i = 1; i < 30; i++) {
      p.write("models/m" + i + ".sql", "SELECT id FROM {{ref.m%d}} a".formatted(i - 1));
    }
    p.call("docs");
    assertThat(
            use(
                p,
                """
    await go('#/node/ref.m0');
    all('a')[0].click();
    say(texts('a')[0], document.activeElement.tagName, location.hash);
    all('select')[0].focus();
    await go('#/node/ref.m0/id');
    say(document.activeElement.ariaLabel);
    const last = all('.box').at(-1);
    const isInView = () => last.getBoundingClientRect().right <= all('.graph')[0].getBoundingClientRect().right;
    say(isInView());
    last.dispatchEvent(new FocusEvent('focus'));
    say(isInView());
    """))
        .containsExactly(
            "Skip to the content", "MAIN", "#/node/ref.m0", "Column to follow", "false", "true");
  }
}
