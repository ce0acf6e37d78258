package dev.grainline.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.api.Grainline;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SiteTest extends Conformance {
  private TestProject shop() {
    return project()
        .events("1,2024-01-01 10:00:00,5,ios")
        .model(
            "paid",
            """
            materialization: incremental
            from: source.events
            grain: [user_id]
            owner: ana
            tags: [money]
            meta: {tier: 1, also: [a, true]}
            columns: {amount: {type: bigint, description: In cents.}}
            """);
  }

  @Test
  void compileWritesTheManifest() {
    TestProject p = shop();
    p.call("compile");
    JsonObject manifest =
        JsonParser.parseString(p.read(".grainline/manifest.json")).getAsJsonObject();
    assertThat(manifest.get("version").getAsInt()).isEqualTo(1);
    assertThat(manifest.getAsJsonArray("sources")).hasSize(1);
    assertThat(manifest.get("models"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"id": "ref.paid", "name": "paid", "kind": "incremental", "file": "models/paid.yml",
                  "owner": "ana", "tags": ["money"], "meta": {"tier": 1, "also": ["a", true]},
                  "time": "seen_at", "table": "%s.paid", "partition": "day", "grain": ["user_id"],
                  "depends_on": ["source.events"],
                  "columns": [{"name": "amount", "type": "bigint", "description": "In cents."}],
                  "tests": [{"name": "grain(user_id)", "severity": "error"}],
                  "understood": true, "complete": true,
                  "output": [
                    {"name": "user_id", "type": "int", "from": ["source.events.user_id"]},
                    {"name": "seen_at", "type": "timestamp", "from": ["source.events.seen_at"]},
                    {"name": "amount", "type": "bigint", "from": ["source.events.amount"]},
                    {"name": "device", "type": "varchar", "from": ["source.events.device"]},
                    {"name": "ds", "type": "date", "from": ["source.events.seen_at"]}],
                  "uses": ["source.events.seen_at"]}]"""
                    .formatted(p.schema())));
  }

  @Test
  void replacesItsOwnPageAndNoOther() {
    TestProject p = shop().write("www/index.html", "mine");
    p.call("docs");
    p.call("docs");
    p.fails(2, "docs", "--out", p.directory().resolve("www").toString()).says("--out");
    assertThat(p.read("www/index.html")).isEqualTo("mine");
  }

  @Test
  void servesThePageOfAHeldTargetToThisMachineAlone() throws IOException {
    Project project =
        Project.load(shop().directory(), new LoadOptions(Optional.empty(), Map.of(), Map.of()));
    List<String> notes = new ArrayList<>();
    Site site =
        Site.of(
            project,
            () -> {
              throw new GrainlineException(Outcome.LOCKED, "held by ana@desk");
            },
            Clock.systemUTC(),
            notes::add);
    assertThat(notes).singleElement().asString().contains("held by a run", "ana@desk");
    try (SiteServer server = new SiteServer(site, 0)) {
      URI at = server.address();
      assertThat(get(at, "/", at.getAuthority()))
          .startsWith("HTTP/1.1 200")
          .contains("ref.paid", "held by a run")
          .doesNotContain("ana@desk");
      assertThat(get(at, "/../../grainline.yml", "localhost")).startsWith("HTTP/1.1 404");
      assertThat(get(at, "/", "localhost.example.com"))
          .startsWith("HTTP/1.1 403")
          .doesNotContain("ref.paid");
    }
  }

  @Test
  void servesTheNewestPageOfItsFolder() throws IOException {
    TestProject p = shop();
    Grainline shop = Grainline.open(p.directory());
    Site site = Site.of(shop.project(), shop::openToRead, Clock.systemUTC(), note -> {});
    try (SiteServer server = site.serve(0, p.directory().resolve(".grainline/site"))) {
      assertThat(get(server.address(), "/", "localhost"))
          .contains("ref.paid")
          .doesNotContain("ref.later");
      p.model("later", "from: ref.paid").call("docs");
      assertThat(get(server.address(), "/", "localhost")).contains("ref.later");
    }
  }

  private static String get(URI server, String path, String host) throws IOException {
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      String request =
          "GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
