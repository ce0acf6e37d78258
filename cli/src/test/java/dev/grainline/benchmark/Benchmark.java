package dev.grainline.benchmark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times whole processes side by side. docs/performance.md says how to run it. */
@Command(name = ".ci/benchmark", description = "Times Grainline beside hand-written SQL.")
public final class Benchmark implements Callable<Integer> {
  private interface Comparison {
    void run() throws Exception;
  }

  private record Case(String name, String title, Comparison comparison) {}

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  @Option(
      names = "--trino",
      paramLabel = "URL",
      description = "A server with a catalog named iceberg, and no password.")
  String trino = "";

  @Option(names = "--spark", paramLabel = "URL", description = "A Thrift server, likewise.")
  String spark = "";

  @Option(
      names = "--postgres",
      paramLabel = "URL",
      description = "A database, with the user and password in its address.")
  String postgres = "";

  @Option(names = "--scale", description = "The share of the full data; default 1.")
  double scale = 1;

  @Option(names = "--repeat", description = "Runs of each backfill, but on a server; default 3.")
  int repeats = 3;

  @Option(
      names = "--baseline",
      paramLabel = "HOME",
      description = "Another install, which the rows bind, daily and models are compared with.")
  Optional<Path> baseline = Optional.empty();

  @Parameters(paramLabel = "ROW", description = "The rows to measure; default all.")
  List<String> names = new ArrayList<>();

  private final Path install = Path.of(System.getProperty("benchmark.install", "."));
  private final Path work = Path.of(System.getProperty("benchmark.work", "."));

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmark()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Lab lab = new Lab(install, work, scale, repeats);
    List<Case> cases = cases(lab);
    List<String> known = cases.stream().map(Case::name).toList();
    if (!known.containsAll(names) || scale <= 0 || repeats < 1) {
      System.err.println(
          "The rows are "
              + String.join(", ", known)
              + "; --trino, --spark and --postgres add more. --scale and --repeat are positive.");
      return 2;
    }
    System.out.printf(
        "%d cores, Java %s, scale %s%n",
        Runtime.getRuntime().availableProcessors(), Runtime.version(), scale);
    // The first start makes the class-data archive.
    lab.site().grainline("--help");
    int status = 0;
    for (Case each : cases) {
      if (names.isEmpty() || names.contains(each.name())) {
        System.out.printf("%n%s: %s%n", each.name(), each.title());
        try {
          each.comparison().run();
        } catch (IllegalStateException failure) {
          System.out.println("  FAILED: " + failure.getMessage());
          status = 1;
        }
      }
    }
    return status;
  }

  private List<Case> cases(Lab lab) {
    OnDuckDb local = new OnDuckDb(lab);
    List<Case> cases =
        new ArrayList<>(
            List.of(
                new Case(
                    "cumulative",
                    "5M events, 50,000 entities, 365 days",
                    () -> local.cumulative(50_000, 3)),
                new Case("few", "the same with 500 entities", () -> local.cumulative(500, 3)),
                new Case("scd2", "365 full extracts of 20,000 keys", local::scd2),
                new Case(
                    "by-hand",
                    "365 partitions of hand-written SQL, one at a time",
                    () -> local.handWritten(Workloads.DAILY_BY_HAND, 1)),
                new Case(
                    "batched",
                    "the same, grouped by day too",
                    () -> local.handWritten(Workloads.BATCHABLE_BY_HAND, 3)),
                new Case(
                    "daily",
                    "a daily run after one year, and after ten",
                    () -> local.daily(baseline)),
                new Case("entities", "ten times the entities", local::entities),
                new Case("days", "ten times the days", local::days),
                new Case("models", "ten times the models", () -> local.models(baseline)),
                new Case("compile", "models with two refs each", local::compile),
                new Case(
                    "bind",
                    "models of 40 lines, with their columns checked",
                    new Binding(lab, baseline)::compile),
                new Case(
                    "editor",
                    "typing in 2,000 such models",
                    new Editing(new Binding(lab, baseline))::measure),
                new Case(
                    "everyday",
                    "a rollup and a cumulative of 1M events, 20,000 entities",
                    new Everyday(lab)::compare),
                new Case(
                    "scattered", "late rows in 730 hours of a year", new Cliffs(lab)::scattered),
                new Case(
                    "late", "a late event of a stitched model of 10M rows", new Cliffs(lab)::late),
                new Case("money", "a cumulative of decimals and text", new Cliffs(lab)::money),
                new Case("print", "2M rows printed as CSV", new Cliffs(lab)::printing),
                new Case(
                    "large",
                    "16M events, 1M entities, 40 days, in an engine of 1 GB",
                    local::large),
                new Case("sample", "the same, and 1% of its entities", local::sample),
                new Case("spill", "an scd2 of 3M wide keys, in an engine of 1 GB", local::spill)));
    for (Kinds.Kind kind : Kinds.ALL) {
      cases.add(new Case(kind.name(), "a year of that kind", () -> new Kinds(lab).compare(kind)));
    }
    for (String format : List.of("csv", "jsonl", "parquet")) {
      cases.add(new Case(format, "importing a file of 5M rows", () -> new Imports(lab).of(format)));
    }
    Exporting exporting = new Exporting(lab);
    cases.add(new Case("export", "0.5% of an scd1 of 5M rows changes", exporting::currentRows));
    cases.add(new Case("export-table", "the same of a table", exporting::wholeTable));
    if (!trino.isEmpty()) {
      OnTrino remote = new OnTrino(lab, trino);
      cases.add(new Case("trino", "a cumulative of 2,000 entities, 365 days", remote::cumulative));
      cases.add(new Case("load", "a CSV file of 1M rows into Trino", remote::load));
    }
    if (!spark.isEmpty()) {
      cases.add(
          new Case(
              "spark",
              "a cumulative of 2,000 entities, 365 days",
              new OnSpark(lab, spark)::cumulative));
    }
    if (!postgres.isEmpty()) {
      OnPostgres server = new OnPostgres(lab, postgres);
      cases.add(
          new Case("pg-cumulative", "1M events, 10,000 entities, 365 days", server::cumulative));
      cases.add(new Case("pg-scd2", "365 full extracts of 20,000 keys", server::scd2));
      cases.add(new Case("pg-daily", "a daily run after one year, and after ten", server::daily));
    }
    return cases;
  }
}
