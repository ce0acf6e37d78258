package dev.grainline.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;

/** Puts the site's data, scripts and styles into one HTML document. */
final class Page {
  private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/";
  private static final String D3_DAG = "d3-dag-1.2.2/";
  private static final List<String> SCRIPTS =
      List.of(
          "base.js",
          "layout.js",
          "graph.js",
          "charts.js",
          "trouble.js",
          "column.js",
          "node.js",
          "search.js",
          "app.js");
  private static final String OPENING =
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"Grainline\">";

  private Page() {}

  static String of(JsonObject data) {
    String script =
        library("D3", D3, "dist/d3.min.js")
            + library("d3-dag", D3_DAG, "d3-dag.iife.min.js")
            + library("MiniSearch", "minisearch-7.2.0/", "index.js")
            + SCRIPTS.stream()
                .map(Page::resource)
                .collect(joining("\n", ";(() => {\n'use strict';\n", "})();"));
    // Gson escapes < > and &, so no text in the data can end its element. The policy lets the one
    // script run, and lets the page load nothing.
    return OPENING
        + """

        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-%s'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <link rel="icon" href="data:,">
        <title>Grainline</title>
        <style>%s</style>
        <body>
        <noscript>This catalog needs JavaScript.</noscript>
        <script type="application/json" id="data">%s</script>
        <script>%s</script>
        </body>
        </html>
        """
            .formatted(sha256(script), resource("site.css"), new Gson().toJson(data), script);
  }

  static boolean isOurs(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(2 * OPENING.length()), UTF_8);
      return start.replace("\r", "").startsWith(OPENING);
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static String library(String name, String folder, String script) {
    return "/*! "
        + name
        + "\n"
        + resource(folder + "LICENSE")
        + "*/\n"
        + resource(folder + script)
        + "\n;\n";
  }

  /** A browser hashes a script after turning its line ends into \n. */
  private static String resource(String name) {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
