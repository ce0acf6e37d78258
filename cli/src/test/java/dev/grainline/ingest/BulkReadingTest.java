package dev.grainline.ingest;

import static dev.grainline.ingest.RandomFile.pick;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.duckdb.DuckDbAdapter;
import dev.grainline.engine.Access;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.bulk.BulkLoader;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.file.RowReader;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.manifest.Checksum;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Keys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that the engine reads in bulk give the rows, messages and changes of the row reader. */
class BulkReadingTest {
  private static final int FILES = Integer.getInteger("grainline.files", 8);
  private static final long SEED = Long.getLong("grainline.seed", 1);
  private static final DuckDbAdapter DUCKDB = new DuckDbAdapter();
  private static final Places IN_BULK = new Places("bulk");
  private static final Places BY_ROW = new Places("single");

  @TempDir Path folder;
  private ZoneId zone;
  private Engine engine;
  private Session session;
  private int readInBulk;

  private void open(String zoneName) {
    zone = ZoneId.of(zoneName);
    Access access = new Access(Access.Mode.SCRATCH, folder, zone, IN_BULK, "test", Duration.ZERO);
    engine = DUCKDB.open(Settings.empty(source("s", "path: a").settings().at()), access);
    session = engine.session("test", statement -> {});
  }

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  @ParameterizedTest
  @CsvSource({"false,UTC", "false,America/New_York", "true,UTC", "true,America/New_York"})
  void text(boolean isJson, String zoneName) throws IOException {
    open(zoneName);
    Random random = new Random(SEED + zoneName.length());
    for (int n = 0; n < FILES; n++) {
      long seed = random.nextLong();
      for (int edition = 0; edition < (n % 4 == 0 ? 2 : 1); edition++) {
        RandomFile file = RandomFile.of(seed, isJson, edition);
        String name = n + "/" + file.name() + (n % 5 == 4 ? ".gz" : "");
        Path path = folder.resolve(name);
        Files.createDirectories(path.getParent());
        try (OutputStream plain = Files.newOutputStream(path);
            OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
          out.write(file.bytes());
        }
        compare(n, "path: " + name + "\n" + file.yaml());
      }
    }
    assertThat(readInBulk).isGreaterThan(FILES / 10);
  }

  /** Whatever spelling the loader takes, in files too small for it to be asked otherwise. */
  @ParameterizedTest
  @CsvSource({"UTC", "America/New_York"})
  void everyOddSpelling(String zoneName) throws IOException {
    open(zoneName);
    Map<String, TableName> tables = new HashMap<>();
    List<String> differences = new ArrayList<>();
    for (Map.Entry<String, String> oddity : RandomFile.oddities()) {
      String type = oddity.getKey();
      String cell = oddity.getValue();
      if (!zoneName.equals("UTC") && !type.startsWith("time")) {
        continue;
      }
      Source source = source("s", "path: a\ncolumns: {v: '" + type + "'}");
      List<Column> columns = List.of(source.typedColumns().get(0), new Column("w", Simple.VARCHAR));
      List<Column> stored = List.of(columns.get(0), columns.get(1), ImportTable.FILE);
      TableName table = tables.computeIfAbsent(type, unused -> session.scratch(stored));
      Map<String, String> files =
          Map.of(
              "bare.csv", "v,w\n" + cell + ",x\n",
              "quoted.csv", "v;w\r\n\"" + cell.replace("\"", "\"\"") + "\";x\r\n",
              "bare.jsonl", "{\"v\": " + cell + ", \"w\": \"x\"}\n",
              "quoted.json", "[{\"v\": \"" + cell + "\", \"w\": \"x\"}]");
      for (Map.Entry<String, String> each : files.entrySet()) {
        Files.writeString(folder.resolve(each.getKey()), each.getValue(), ISO_8859_1);
        DataFile file = FileListing.of(folder, each.getKey(), Optional.empty()).files().get(0);
        if (!agree(source, file, stored, table)) {
          differences.add(type + " in " + each.getValue());
        }
      }
    }
    assertThat(differences).isEmpty();
    assertThat(readInBulk).isGreaterThan(10);
  }

  private boolean agree(Source source, DataFile file, List<Column> stored, TableName table) {
    Ingest ingest = ingest(IN_BULK);
    List<Column> columns = stored.subList(0, 2);
    long id = readInBulk + 1L;
    try (RecordReaders reading = new RecordReaders(ingest, source)) {
      BulkLoader loader = BulkLoader.of(ingest, source, reading, session).orElseThrow();
      if (loader
          .load(file, id, columns, Optional.empty(), Arrays.asList(null, null), table)
          .isEmpty()) {
        return true;
      }
      readInBulk++;
      List<Row> rows = new ArrayList<>();
      try (RowReader reader = new RowReader(source, reading, file, -id, columns, zone, Map.of())) {
        for (Row row = reader.next(); row != null; row = reader.next()) {
          rows.add(row);
        }
      }
      session.load(table, stored, rows.iterator());
    } catch (GrainlineException refused) {
      return readInBulk < id;
    }
    String select = "SELECT CAST(v AS varchar), w FROM " + table.sql() + " WHERE __file = ";
    return session.query(select + id).equals(session.query(select + -id));
  }

  private Ingest ingest(Places places) {
    LocalDateTime start = LocalDateTime.of(2024, 1, 1, 0, 0);
    return new Ingest(
        folder, places, zone, start, Clock.systemUTC(), DUCKDB, places.equals(IN_BULK));
  }

  @Test
  void parquet() {
    open("America/New_York");
    String[] columns = {
      "i; bigint; int; decimal(5,1); decimal(4,1); varchar; double",
      "(i * 3000000)::ubigint; bigint; int; decimal(20,0)",
      "(i / 100)::decimal(9,2); decimal(9,2); decimal(12,4); decimal(9,1); int",
      "i / 100; double; decimal(9,2); decimal(9,1); bigint",
      "i / 7; decimal(38,9); double",
      "(i / 100)::float; double; decimal(9,2)",
      "if(i = 9, 'nan'::double, -0.0::double * i); double; decimal(9,2)",
      "if(i = 9, '', 'x' || i); varchar; int",
      "i % 2 = 0; boolean; varchar",
      "md5(i::varchar)::uuid; varchar",
      "date '2023-12-01' + i::int; date; timestamp; timestamptz",
      "if(i = 9, date '10000-01-01', date '2024-01-01'); date",
      "if(i = 9, 'infinity'::timestamp, timestamp '2024-01-01'); timestamp",
      "timestamp '2023-12-31' + to_minutes(i); timestamp; date",
      "make_timestamp_ns(1704067200000000000 + i * 1000); timestamp",
      "make_timestamp_ns(1704067200000000000 + i); timestamp",
      "timestamptz '2024-11-03 00:00:00Z' + to_minutes(i); timestamptz; timestamp",
      "[(i / 3)::float, null, -0.0::float, 'inf'::float]; array(double)",
      "{a: i, b: ['x'], c: i * 1e17 / 3}; row(a bigint, b array(varchar), c double); row(a int)",
      "map {'k': i}; map(varchar, bigint); json"
    };
    Random random = new Random(SEED);
    int n = 0;
    for (String column : columns) {
      List<String> parts = List.of(column.split("; "));
      String name = ++n + ".parquet";
      session.execute(
          "COPY (SELECT random() AS r, if(i = 5, NULL, %s) AS v FROM range(400) t(i)) TO %s"
              .formatted(parts.get(0), Sql.text(folder.resolve(name).toString())));
      for (String type : parts.subList(1, parts.size())) {
        String keys =
            pick(random, "", "on_bad_row: quarantine\n")
                + (type.matches("date|time.*") ? pick(random, "", "", "time: v\n") : "");
        compare(++n, "path: %s\n%scolumns: {v: '%s'}".formatted(name, keys, type));
      }
    }
    assertThat(readInBulk).isGreaterThan(columns.length / 2);
  }

  private void compare(int number, String yaml) {
    Source source = source("s" + number, yaml);
    List<String> expected = outcome(source, BY_ROW);
    List<String> found = outcome(source, IN_BULK);
    for (int at = 0; at < expected.size(); at++) {
      assertThat(found.get(at)).as("file %d of%n%s", number, yaml).isEqualTo(expected.get(at));
    }
    assertThat(found).hasSameSizeAs(expected);
  }

  /** A target that is not embedded is sent its rows one by one. */
  private List<String> outcome(Source source, Places places) {
    Ingest ingest = ingest(places);
    List<String> told = new ArrayList<>();
    try {
      told.add(
          new Sources(ingest)
              .refresh(source, session, changed -> told.add(changed.toString()))
              .toString());
    } catch (GrainlineException refused) {
      return List.of(refused.getMessage());
    }
    for (ManifestEntry file : new Manifest(places).page(session, source).files()) {
      told.add(file.contents().toString());
      readInBulk += Checksum.isOne(file.seen().hash()) ? 1 : 0;
    }
    String table = ImportTable.of(places, source).name().sql();
    session
        .query("SELECT CAST(t AS varchar) FROM " + table + " AS t ORDER BY 1")
        .forEach(row -> told.add(row.text(0)));
    return told;
  }

  private static Source source(String name, String yaml) {
    Section column = new Section("a column", SourceKeys.columnKeys());
    Key<List<Named<Settings>>> columns =
        Key.of("columns", Shapes.mapOf(Shapes.shortFor(Keys.TYPE, column)), "").orElse(List.of());
    List<Key<?>> keys = new ArrayList<>(SourceKeys.all());
    keys.add(columns);
    Diagnostics found = new Diagnostics();
    Settings settings =
        YamlReader.read(new TextFile("s.yml", yaml), found)
            .flatMap(read -> new Section("a source", keys).read(read, found))
            .orElseThrow();
    found.throwErrors();
    return new Source(Ref.source(name), "s.yml", settings, settings.get(columns));
  }
}
