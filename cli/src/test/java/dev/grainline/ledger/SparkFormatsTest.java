package dev.grainline.ledger;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Warehouses that releases wrote on Spark must open in every later one. */
class SparkFormatsTest extends Conformance {
  @Test
  void format2OpensWithNothingToRebuildAndTakesALateFile() throws IOException, SQLException {
    FormatFixture fixture = new FormatFixture(FormatsTest.folder(2), "spark");
    SparkFixture.restore(fixture, TestEngine.sparkUrl());
    FormatsTest.check(
        project(TestEngine.SPARK), SparkFixture.targets(fixture, TestEngine.sparkUrl()));
  }
}
