package dev.grainline.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.grainline.conformance.TestProject;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium, on the site that a project has written. */
final class Browser {
  private Browser() {}

  /** Runs a script in a copy of the page that has no policy, and gives what it says. */
  static List<String> use(TestProject p, String script, String... options) throws Exception {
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
        const texts = (selector) => all(selector).map((element) => element.textContent.trim());
        const find = (words) => {
          all('input')[0].value = words;
          all('input')[0].dispatchEvent(new Event('input'));
          return all('nav a').map((link) => decodeURIComponent(link.hash).slice(7));
        };
        addEventListener('error', (event) => say(event.message));
        (async () => { %s })().catch(say).then(() => {
          document.body.replaceChildren('said:' + encodeURIComponent(JSON.stringify(said)));
        });
        </script>"""
            .formatted(script);
    String page = p.read(".grainline/site/index.html");
    p.write("driven.html", page.replaceFirst("<meta http-equiv[^>]*>", "") + driver);
    Matcher said =
        Pattern.compile("<body>said:([^<]*)")
            .matcher(dom(p, p.directory().resolve("driven.html"), options));
    assertThat(said.find()).as("the script ran to its end").isTrue();
    return JsonParser.parseString(URLDecoder.decode(said.group(1), UTF_8))
        .getAsJsonArray()
        .asList()
        .stream()
        .map(JsonElement::getAsString)
        .toList();
  }

  static String dom(TestProject p, Path page, String... options) throws Exception {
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
    command.addAll(List.of(options));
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
