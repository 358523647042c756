package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.reflection.AlphaReflectionProto;
import dev.muster.proto.reflection.ReflectionProto;
import dev.muster.proto.reflection.ServerReflectionRequest;
import dev.muster.proto.reflection.ServerReflectionResponse;
import dev.muster.rpc.Methods;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Standard gRPC server reflection, under both of its names. */
final class Reflection {
    static final List<ServiceDescriptor> VERSIONS = List.of(
            ReflectionProto.getDescriptor().findServiceByName("ServerReflection"),
            AlphaReflectionProto.getDescriptor().findServiceByName("ServerReflection"));

    private final Set<String> services = new TreeSet<>();
    private final Map<String, FileDescriptor> filesByName = new HashMap<>();
    private final Map<String, FileDescriptor> filesBySymbol = new HashMap<>();

    Reflection(List<GrpcService> others) {
        Stream.concat(others.stream().map(GrpcService::descriptor), VERSIONS.stream())
                .forEach(service -> {
                    services.add(service.getFullName());
                    withDependencies(service.getFile()).forEach(this::index);
                });
    }

    static Methods<ServerReflectionRequest, ServerReflectionResponse> method(ServiceDescriptor version) {
        return Methods.of(
                version,
                "ServerReflectionInfo",
                ServerReflectionRequest.getDefaultInstance(),
                ServerReflectionResponse.getDefaultInstance());
    }

    void bind(GrpcServer server) {
        VERSIONS.forEach(
                version -> Calls.each(server, method(version), ServerReflectionRequest::parseFrom, this::answer));
    }

    private ServerReflectionResponse answer(ServerReflectionRequest request) {
        var reply = ServerReflectionResponse.newBuilder()
                .setValidHost(request.getHost())
                .setOriginalRequest(request);
        switch (request.getMessageRequestCase()) {
            case LIST_SERVICES ->
                services.forEach(name -> reply.getListServicesResponseBuilder()
                        .addServiceBuilder()
                        .setName(name));
            case FILE_BY_FILENAME -> describe(reply, filesByName, request.getFileByFilename());
            case FILE_CONTAINING_SYMBOL -> describe(reply, filesBySymbol, request.getFileContainingSymbol());
            case FILE_CONTAINING_EXTENSION -> refuse(reply, GrpcStatus.NOT_FOUND, "No message here has extensions.");
            case ALL_EXTENSION_NUMBERS_OF_TYPE -> {
                String type = request.getAllExtensionNumbersOfType();
                if (filesBySymbol.containsKey(type))
                    reply.getAllExtensionNumbersResponseBuilder().setBaseTypeName(type);
                else refuse(reply, GrpcStatus.NOT_FOUND, "This server has no " + type + ".");
            }
            case MESSAGEREQUEST_NOT_SET -> refuse(reply, GrpcStatus.INVALID_ARGUMENT, "The request asks for nothing.");
        }
        return reply.build();
    }

    private static void describe(
            ServerReflectionResponse.Builder reply, Map<String, FileDescriptor> files, String name) {
        FileDescriptor file = files.get(name);
        if (file == null) {
            refuse(reply, GrpcStatus.NOT_FOUND, "This server has no " + name + ".");
            return;
        }
        withDependencies(file)
                .forEach(each -> reply.getFileDescriptorResponseBuilder()
                        .addFileDescriptorProto(each.toProto().toByteString()));
    }

    private static void refuse(ServerReflectionResponse.Builder reply, GrpcStatus status, String message) {
        reply.getErrorResponseBuilder().setErrorCode(status.code).setErrorMessage(message);
    }

    private static Stream<FileDescriptor> withDependencies(FileDescriptor file) {
        return Stream.concat(Stream.of(file), file.getDependencies().stream().flatMap(Reflection::withDependencies))
                .distinct();
    }

    private void index(FileDescriptor file) {
        filesByName.put(file.getName(), file);
        file.getMessageTypes().forEach(this::indexMessage);
        file.getEnumTypes().forEach(this::indexSymbol);
        for (ServiceDescriptor service : file.getServices()) {
            indexSymbol(service);
            service.getMethods().forEach(this::indexSymbol);
        }
    }

    private void indexMessage(Descriptor message) {
        indexSymbol(message);
        message.getFields().forEach(this::indexSymbol);
        message.getEnumTypes().forEach(this::indexSymbol);
        message.getNestedTypes().forEach(this::indexMessage);
    }

    private void indexSymbol(GenericDescriptor symbol) {
        filesBySymbol.put(symbol.getFullName(), symbol.getFile());
    }
}
