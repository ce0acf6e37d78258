package dev.grainline.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
                all('aside button')[0].click();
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
                const edges = all('.edge').map((edge) => edge.__data__);
                say(edges.length, edges.every((edge) => edge.from.x < edge.to.x));
                const lanes = edges.flatMap((edge) => edge.through.slice(1, -1));
                say(lanes.length > 0 && lanes.length <= 600);
                """))
        .containsExactly("1197", "true", "true");
  }

  /** Runs a script in a copy of the page that has no policy, and gives what it says. */
  private static List<String> use(TestProject p, String script) throws Exception {
    String driver =
        """
        <script>
        const said = [];
        const say = (...values) => said.push(...values.map(String));
        const all = (selector) => [...document.querySelectorAll(selector)];
        const go = (hash) => new Promise((done) => {
          addEventListener('hashchange', done, {once: true});
          location.hash = hash;
        });
        addEventListener('error', (event) => say(event.message));
        (async () => { %s })().catch(say).then(() => {
          document.body.replaceChildren('said:' + encodeURIComponent(JSON.stringify(said)));
        });
        </script>"""
            .formatted(script);
    String page = p.read(".grainline/site/index.html");
    p.write("driven.html", page.replaceFirst("<meta http-equiv[^>]*>", "") + driver);
    Matcher said =
        Pattern.compile("<body>said:([^<]*)").matcher(dom(p, p.directory().resolve("driven.html")));
    assertThat(said.find()).as("the script ran to its end").isTrue();
    return JsonParser.parseString(URLDecoder.decode(said.group(1), UTF_8))
        .getAsJsonArray()
        .asList()
        .stream()
        .map(JsonElement::getAsString)
        .toList();
  }

  private static String dom(TestProject p, Path page) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("grainline.chromium", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + Files.createTempDirectory(p.directory(), "browser"),
                "--virtual-time-budget=5000",
                "--dump-dom"));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox"); // Chromium does not start as root with it.
    }
    command.add(page.toUri().toString());
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(p.directory().resolve("dom.html").toFile())
            .redirectError(p.directory().resolve("browser.log").toFile())
            .start();
    try {
      assertThat(browser.waitFor(5, TimeUnit.MINUTES)).as("Chromium ended").isTrue();
      assertThat(browser.exitValue()).as(() -> p.read("browser.log")).isZero();
    } finally {
      browser.destroyForcibly();
    }
    return p.read("dom.html");
  }
}
