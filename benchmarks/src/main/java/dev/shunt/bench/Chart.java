package dev.shunt.bench;

import dev.shunt.bench.Comparison.Summary;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler.TextAlignment;
import org.knowm.xchart.style.XYStyler;

/** The median round trip by message size, with a line for each variant. */
record Chart(List<Comparison> bySize) {
  private static final int WIDTH = 860;
  private static final int HEIGHT = 500;
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);

  /** Okabe and Ito's, which the colour-blind can tell apart. */
  private static final List<Integer> COLOURS =
      List.of(0x000000, 0xD55E00, 0x0072B2, 0x009E73, 0xCC79A7, 0x56B4E9, 0xE69F00);

  void write(Path file) throws IOException {
    System.setProperty("java.awt.headless", "true");
    SVGGraphics2D svg;
    try {
      svg =
          new SVGGraphics2D(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    } catch (ParserConfigurationException e) {
      throw new IOException(e);
    }
    svg.setSVGCanvasSize(new Dimension(WIDTH, HEIGHT));
    plot().paint(svg, WIDTH, HEIGHT);
    try (Writer out = Files.newBufferedWriter(file)) {
      svg.stream(out);
    }
  }

  String markdown() {
    return Markdown.table(
        Stream.concat(Stream.of("Size"), variants().map(Variant::title)).toList(),
        bySize.stream().map(Chart::cells).toList());
  }

  private static List<String> cells(Comparison comparison) {
    return Stream.concat(
            Stream.of(size(comparison.size())),
            comparison.variants().stream().map(summary -> Markdown.time(median(summary))))
        .toList();
  }

  private XYChart plot() {
    XYChart chart = new XYChart(WIDTH, HEIGHT);
    chart.setXAxisTitle("Message size in bytes");
    chart.setYAxisTitle("Median round trip in µs");
    XYStyler style = chart.getStyler();
    style.setXAxisLogarithmic(true).setYAxisLogarithmic(true);
    style.setXAxisLogarithmicDecadeOnly(true).setYAxisLogarithmicDecadeOnly(true);
    style.setXAxisDecimalPattern("#,##0").setYAxisDecimalPattern("#,##0.##");
    style.setAxisTitleFont(FONT).setAxisTickLabelsFont(FONT).setLegendFont(FONT);
    style.setYAxisLabelAlignment(TextAlignment.Right);
    style.setLocale(Locale.ROOT);
    style.setChartBackgroundColor(Color.WHITE).setLegendBorderColor(Color.WHITE);
    style.setPlotGridLinesColor(new Color(0xDDDDDD)).setPlotGridLinesStroke(new BasicStroke(1));
    style.setSeriesColors(COLOURS.stream().map(Color::new).toArray(Color[]::new));
    for (Variant variant : variants().toList()) {
      XYSeries series =
          chart.addSeries(
              variant.title(),
              bySize.stream().map(Comparison::size).toList(),
              bySize.stream().map(comparison -> median(comparison.of(variant)) / 1000).toList());
      series.setLineStyle(new BasicStroke(variant == Variant.ADAPTER ? 3.5f : 1.5f));
    }
    return chart;
  }

  private Stream<Variant> variants() {
    return bySize.get(0).variants().stream()
        .map(summary -> Values.oneOf(List.of(Variant.values()), summary.variant()));
  }

  private static double median(Summary summary) {
    return summary.overall().medianNanos();
  }

  private static String size(int bytes) {
    return bytes < 1 << 10
        ? bytes + " B"
        : bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB";
  }
}
