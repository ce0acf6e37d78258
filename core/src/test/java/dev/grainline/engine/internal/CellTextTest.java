package dev.grainline.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sql.SqlType;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellTextTest {
  @Test
  void aTimeIsSpeltAsIso8601SpellsIt() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      LocalDateTime time =
          LocalDateTime.of(1, 1, 1, 0, 0)
              .plusSeconds(random.nextLong(350_000_000_000L))
              .withNano(i % 4 == 0 ? 120_000 : 0);
      assertThat(CellText.text(time, SqlType.Simple.TIMESTAMP))
          .isEqualTo(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
    }
  }
}
