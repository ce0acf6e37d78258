package dev.grainline.cli;

import static java.util.Map.entry;

import dev.grainline.engine.Adapter;
import dev.grainline.git.internal.GitSettings;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.PersonIdent;

/**
 * Runs the everyday commands on the sample project. The launcher records the classes that this
 * loads, and has Java archive them for a quick start.
 */
final class Rehearsal {
  /** What real projects have and the sample lacks: the other kinds, joins, and common tests. */
  private static final Map<String, String> MORE =
      Map.ofEntries(
          entry("sources/paid.yml", "{table: paid_orders, time: ordered_at}"),
          entry(
              "sources/clicks.yml",
              "{path: clicks.jsonl, time: clicked_at, columns: {order_id: bigint, clicked_at: timestamptz}}"),
          entry(
              "clicks.jsonl",
              """
              {"order_id": 1, "clicked_at": "2024-01-01T20:00:00Z"}
              {"order_id": 2, "clicked_at": "2024-01-09T20:00:00Z"}
              """),
          model("versions", "scd2, from: source.paid, feed: full, grain: [order_id]"),
          model("latest", "scd1, from: source.orders, feed: changes, grain: [customer_id]"),
          model("states", "snapshot, from: source.orders, feed: changes, grain: [customer_id]"),
          model("edits", "changes, from: source.orders, feed: full, grain: [order_id]"),
          model("once", "deduped, from: source.orders, grain: [order_id], window: 3 hours"),
          model(
              "clicked",
              """
              stitched, from: ref.once, grain: [order_id], within: 2 hours,
              columns: {clicks: {from: source.clicks, agg: count}}"""),
          model(
              "joined",
              """
              incremental, from: ref.paid_orders, grain: [order_id],
              join: {ref.latest: {using: [customer_id], columns: {last_status: status}}},
              columns: {status: {enum: [paid]}},
              tests: [{row_count: {max: 100}}, {expression: amount >= 0}]"""),
          model(
              "sales",
              """
              rollup, from: ref.joined, grain: [status], columns: {
                revenue: {agg: sum, of: amount}, mean: {agg: avg, of: amount},
                buyers: {agg: count_distinct, of: customer_id, store: set},
                share: {expr: revenue / buyers}}"""),
          model(
              "weeks",
              """
              rollup, from: ref.sales, partition: week, grain: [status],
              columns: {revenue: {agg: combine, of: revenue}, buyers: {agg: combine, of: buyers}}"""),
          model(
              "months",
              "reduced, from: ref.once, grain: [customer_id], columns: {n: {agg: count}}"),
          model(
              "baskets",
              "nested, from: ref.once, grain: [customer_id], nest: {as: items, columns: [order_id, amount]}"),
          model("items", "exploded, from: ref.baskets, explode: items, grain: [order_id]"),
          model(
              "everyone",
              """
              union, grain: [side, customer_id], branch_column: side, branches: {
                known: {from: ref.latest, select: {customer_id: customer_id}},
                paying: {from: ref.best, select: {customer_id: customer_id}}}"""),
          model(
              "visits",
              "sessions, from: ref.once, grain: [customer_id], gap: 30 minutes, columns: {n: {agg: count}}"),
          model("best", "table, grain: [customer_id]"),
          entry(
              "models/best.sql",
              """
              WITH spent AS (SELECT customer_id, sum(amount) AS total FROM {{ref.paid_orders}} GROUP BY 1)
              SELECT s.customer_id, CASE WHEN s.total > {{var.least}} THEN l.status END AS status,
                rank() OVER (ORDER BY s.total DESC) AS place
              FROM spent s LEFT JOIN {{ref.latest}} l ON l.customer_id = s.customer_id ORDER BY 1"""),
          entry("models/top.sql", "SELECT * FROM {{ref.best}} WHERE place IN (1, 2)"));

  private final Host host;
  private final List<String> failed = new ArrayList<>();

  /** Works in the host's folder, which is empty. */
  Rehearsal(Host host) {
    this.host = host;
  }

  /** The one argument is a folder to work in. */
  public static void main(String[] args) throws IOException, GitAPIException {
    GitSettings.isolate();
    Warmup.begin();
    Adapter.installed().forEach(Adapter::loadDriver);
    Host real = Host.ofProcess();
    Path folder = Files.createDirectories(Path.of(args[0], "project"));
    new Rehearsal(
            new Host(
                Reader.nullReader(),
                real.out(),
                real.err(),
                folder,
                Map.of(),
                real.clock(),
                OptionalInt.of(80)))
        .play();
    System.exit(0);
  }

  /** Gives the commands that failed, and so left classes out. */
  List<String> play() throws IOException, GitAPIException {
    Path folder = host.directory();
    run("--help", "init", "run --help");
    Path settings = folder.resolve("grainline.yml");
    Files.writeString(
        settings,
        Files.readString(settings).replace("UTC", "America/New_York")
            + """
                vars: {least: 1}
                defaults: {models: {owner: data, tags: [daily]}}
                targets: {dev: {type: duckdb, path: warehouse.duckdb}}
                """);
    run("run --date 2024-01-01");
    for (Map.Entry<String, String> file : MORE.entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    commit(folder);
    run(
        "run --date 2024-01-01",
        "run",
        "backfill -s daily_revenue customer_activity --from 2024-01-02 --to 2024-01-03",
        "plan",
        "test -s paid_orders",
        "compile",
        "ls",
        "status",
        "show customer_activity",
        "show paid_orders --format json");
    return failed;
  }

  private static Map.Entry<String, String> model(String name, String kindAndKeys) {
    return entry("models/" + name + ".yml", "{materialization: " + kindAndKeys + "}");
  }

  private void commit(Path folder) throws IOException, GitAPIException {
    // Looking for a revision first keeps JGit from reading or writing the user's own settings.
    Files.createDirectories(folder.resolve(".git"));
    Main.run(List.of("ls", "-s", "git:HEAD"), host);
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern("models").addFilepattern("grainline.yml").call();
      PersonIdent author = new PersonIdent("Grainline", "");
      git.commit().setAuthor(author).setCommitter(author).setMessage("Rehearse").call();
    }
  }

  private void run(String... commands) {
    for (String command : commands) {
      if (Main.run(List.of(command.split(" ", -1)), host) != 0) {
        failed.add(command);
      }
    }
  }
}
