package dev.grainline.ledger;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Warehouses that releases wrote on PostgreSQL must open in every later one. */
class PostgresFormatsTest extends Conformance {
  @Test
  void format2OpensWithNothingToRebuildAndTakesALateFile() throws IOException {
    Path format = FormatsTest.folder(2);
    String[] drops = TrinoFixture.drops(format).toArray(String[]::new);
    TestProject p = FormatsTest.withFiles(project(TestEngine.POSTGRES)).execute(drops);
    p.write(
        "grainline.yml",
        p.read("grainline.yml")
            + "targets: {server: {type: postgres, url: '%s', schema: %s, user: builder, password: test-builder-secret}}"
                .formatted(TestEngine.postgresUrl(), TrinoFixture.schema(format)));
    try {
      FormatsTest.check(p.execute(Files.readString(format.resolve("warehouse.postgres.sql"))));
    } finally {
      p.execute(drops);
    }
  }
}
