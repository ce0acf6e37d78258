package dev.grainline.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a workbook, with cells as the file format has them. */
final class Workbook {
  private static final String BASE = "http://schemas.openxmlformats.org";
  private static final String MAIN = "xmlns='" + BASE + "/spreadsheetml/2006/main'";
  private static final String LINKS = BASE + "/officeDocument/2006/relationships";

  /** The attributes and contents of a cell's element. */
  record Cell(String attributes, String body) {}

  private final Map<String, String> sheets = new LinkedHashMap<>();
  private boolean is1904;

  static Cell number(String stored) {
    return new Cell("", "<v>" + stored + "</v>");
  }

  static Cell day(String serial) {
    return new Cell("s='1'", "<v>" + serial + "</v>");
  }

  static Cell moment(String serial) {
    return new Cell("s='2'", "<v>" + serial + "</v>");
  }

  static Cell clock(String serial) {
    return new Cell("s='3'", "<v>" + serial + "</v>");
  }

  /** A number whose format has letters, as a date's has. */
  static Cell days(String count) {
    return new Cell("s='4'", "<v>" + count + "</v>");
  }

  Workbook from1904() {
    is1904 = true;
    return this;
  }

  /** A cell is text, a number, a {@link Cell}, or empty text for none. */
  Workbook sheet(String name, List<List<?>> rows) {
    StringBuilder xml = new StringBuilder();
    for (int row = 1; row <= rows.size(); row++) {
      xml.append("<row r='" + row + "'>");
      char column = 'A';
      for (Object value : rows.get(row - 1)) {
        Cell cell =
            value instanceof Cell given
                ? given
                : value instanceof String text
                    ? new Cell("t='inlineStr'", "<is><t>" + text + "</t></is>")
                    : number(value.toString());
        if (!value.equals("")) {
          xml.append(
              "<c r='%s%s' %s>%s</c>".formatted(column, row, cell.attributes(), cell.body()));
        }
        column++;
      }
      xml.append("</row>");
    }
    sheets.put(name, "<worksheet " + MAIN + "><sheetData>" + xml + "</sheetData></worksheet>");
    return this;
  }

  byte[] bytes() {
    Map<String, String> parts = new LinkedHashMap<>();
    StringBuilder listed = new StringBuilder();
    StringBuilder links = new StringBuilder();
    sheets.forEach(
        (name, xml) -> {
          int id = parts.size() + 1;
          parts.put("xl/sheet" + id + ".xml", xml);
          listed.append("<sheet name='%s' sheetId='%s' r:id='r%2$s'/>".formatted(name, id));
          links.append("<Relationship Id='r%s' Target='sheet%1$s.xml'/>".formatted(id));
        });
    parts.put(
        "[Content_Types].xml",
        "<Types><Override PartName='/xl/styles.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>");
    parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
    parts.put(
        "xl/workbook.xml",
        "<workbook %s xmlns:r='%s'><workbookPr date1904='%s'/><sheets>%s</sheets></workbook>"
            .formatted(MAIN, LINKS, is1904 ? 1 : 0, listed));
    parts.put(
        "xl/styles.xml",
        """
        <styleSheet><numFmts>
          <numFmt numFmtId='164' formatCode='[$-409]dd/mm/yyyy\\ hh:mm'/>
          <numFmt numFmtId='165' formatCode='[Red]0.0 "days"'/>
        </numFmts><cellXfs>
          <xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='21'/><xf numFmtId='165'/>
        </cellXfs></styleSheet>""");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
