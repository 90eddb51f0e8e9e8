"""Makes COUNT checked calls of the gateway on PORT."""
import sys

from py4j.java_gateway import GatewayParameters, JavaGateway

port, count = map(int, sys.argv[1:])
gateway = JavaGateway(gateway_parameters=GatewayParameters(port=port))
total = gateway.entry_point
for call in range(1, count + 1):
    if total.addAndGet(3) != 3 * call:
        sys.exit(f"wrong answer to call {call}")
gateway.close()
