package dev.shunt.core.fake;

import dev.shunt.core.Registration;
import dev.shunt.core.Selection;
import dev.shunt.core.TcpSocket;
import java.nio.channels.SelectionKey;

/** A registration for input with a {@link FakeKernel}'s selector. */
final class FakeKey extends Registration {
  FakeKey(Selection selection, TcpSocket socket) {
    super(selection, socket);
  }

  @Override
  public int interests() {
    return SelectionKey.OP_READ;
  }

  @Override
  public void surviveReplacement(Replacement replacement) {
    throw new UnsupportedOperationException();
  }
}
