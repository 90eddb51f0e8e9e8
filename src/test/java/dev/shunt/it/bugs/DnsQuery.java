package dev.shunt.it.bugs;

import dev.shunt.it.program.Wire;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Section;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

/** One dnsjava query over TCP. Given its server's address, it looks for no other resolver. */
public final class DnsQuery {
  private static final Name NAME = Name.fromConstantString("host.test.");
  private static final ARecord ANSWER =
      new ARecord(NAME, DClass.IN, 60, InetAddress.getLoopbackAddress());

  private DnsQuery() {}

  public static void main(String[] args) throws IOException {
    SimpleResolver resolver =
        new SimpleResolver(Wire.loopback(BlockingPeer.serve(DnsQuery::answer)));
    resolver.setTCP(true);
    resolver.setTimeout(Duration.ofSeconds(30));
    Message reply =
        resolver.send(Message.newQuery(org.xbill.DNS.Record.newRecord(NAME, Type.A, DClass.IN)));
    if (!reply.getSection(Section.ANSWER).equals(List.of(ANSWER))) {
      throw new IllegalStateException("wrong answer: " + reply);
    }
  }

  private static void answer(Socket client) throws IOException {
    DataInputStream in = new DataInputStream(client.getInputStream());
    Message message = new Message(in.readNBytes(in.readUnsignedShort()));
    message.getHeader().setFlag(Flags.QR);
    message.addRecord(ANSWER, Section.ANSWER);
    byte[] reply = message.toWire();
    DataOutputStream out = new DataOutputStream(client.getOutputStream());
    out.writeShort(reply.length);
    out.write(reply);
  }
}
