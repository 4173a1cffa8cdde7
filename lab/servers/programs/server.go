// A server on net/http, with crypto/tls if it is given a certificate.
//
// Usage: go PORT [CERTIFICATE KEY]
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"
)

func number(request *http.Request, name string, otherwise int) int {
	if value, err := strconv.Atoi(request.FormValue(name)); err == nil {
		return value
	}
	return otherwise
}

func answer(response http.ResponseWriter, request *http.Request) {
	status := number(request, "status", http.StatusOK)
	time.Sleep(time.Duration(number(request, "sleep_ms", 0)) * time.Millisecond)
	response.WriteHeader(status)
	fmt.Fprint(response, "ok")
	fmt.Println(request.Header.Get("traceparent"), request.URL.Path, status)
}

func main() {
	server := http.Server{Addr: ":" + os.Args[1], Handler: http.HandlerFunc(answer)}
	if len(os.Args) > 2 {
		log.Fatal(server.ListenAndServeTLS(os.Args[2], os.Args[3]))
	}
	log.Fatal(server.ListenAndServe())
}
